"""A run-and-gun platformer: ladders, shots, health and a boss."""
