"""The daemon. Each folder imports only from those below it; see ARCHITECTURE.md."""
