"""Falling pieces in a well with garbage."""
