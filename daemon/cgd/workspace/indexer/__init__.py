"""The process that writes indexes, one job at a time. `cgd.workspace.jobs` has its protocol."""
