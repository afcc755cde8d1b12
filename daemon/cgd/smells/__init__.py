"""Code smells.

Invariant: indexing does nothing for them. What facts lack is measured when it is asked for, by
`analysis/`, which is a process of its own; the modules here are all that the daemon imports.
"""
