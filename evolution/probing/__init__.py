"""A probe from start to end, and what is worked out from it."""
