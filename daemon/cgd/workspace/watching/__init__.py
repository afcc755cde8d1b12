"""Learning that files changed: `base.Watcher` is the interface, and `choice` picks one."""
