"""Questions about a change: what it broke, and which tests to run."""
