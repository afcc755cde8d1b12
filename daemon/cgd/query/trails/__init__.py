"""Paths from one symbol to another."""
