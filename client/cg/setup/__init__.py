"""Setting codegraphd up on a machine: the login service, editors, and checking both."""
