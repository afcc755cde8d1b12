"""HTTP on a loopback port: MCP, the JSON API and the dashboard. `cgd.server.http_switch` alone imports this."""
