"""The teams that play `tileworld`, and how they are probed, evolved and compared."""
