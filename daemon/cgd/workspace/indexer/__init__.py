"""The process that writes one workspace's index. `cgd.workspace.jobs` has its protocol."""
