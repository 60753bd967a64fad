"""A momentum platformer: slopes, rolling, springs and rings."""
