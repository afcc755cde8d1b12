"""What the frameworks of one language share."""
