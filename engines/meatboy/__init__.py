"""A precision platformer: wall jumps, saws and crumbling blocks."""
