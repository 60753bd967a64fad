"""A game for Playprobe: run and jump through smoke, on one breath."""
