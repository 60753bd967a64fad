"""A top-down maze game: bombs, bricks, power-ups and a gated exit."""
