"""Enemies, items and shots: their kinds, how they move, and what meeting them does."""
