"""The ways of declaring routes that several frameworks share."""
