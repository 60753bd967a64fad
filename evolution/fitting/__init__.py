"""Matches a side-view game's physics to a real game: from its own numbers, or from a recording of it."""
