"""The MCP shim: an editor's standard streams to the daemon's socket, and back."""
