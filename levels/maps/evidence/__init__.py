"""What a map suggests about how it plays: its collision data, its properties, where things lie, and their names."""
