"""Replies as lines of text, for a reader who pays for each token: a path is written once for all that it holds."""
