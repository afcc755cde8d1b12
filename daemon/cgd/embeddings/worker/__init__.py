"""The process that makes vectors or searches them."""
