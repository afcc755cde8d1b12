"""Questions about all workspaces at once.

Invariant: no workspace's own index is written here. Workspaces that depend on one another are
copied into one *joined index*, each under a folder of its name, and linked again there, so that the
ordinary questions see one project.
"""
