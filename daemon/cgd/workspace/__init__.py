"""Workspaces: the registry, file listing, watching and indexing."""
