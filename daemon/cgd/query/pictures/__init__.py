"""What the dashboard shows and no command does: linked source, and the pictures of calls and of modules."""
