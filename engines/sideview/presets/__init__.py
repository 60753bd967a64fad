"""The games that are the engine with some tiles, abilities and numbers chosen."""
