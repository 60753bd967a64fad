"""A survey for any mix of abilities and tiles, made by playing scripts in the real engine."""
