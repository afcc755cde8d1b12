"""The socket, its requests and its MCP sessions: translation, and no logic."""
