"""Which files a workspace holds. Everything here blocks, and runs in a thread."""
