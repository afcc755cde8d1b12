"""Questions over a snapshot. The modules here make typed replies; those of `text` put them into words."""
