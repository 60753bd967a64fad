"""How teams think, compiled."""
