"""What happens when a route, a symbol or a task runs."""
