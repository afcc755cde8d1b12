"""The SQLite index of one workspace: its schema and all SQL."""
