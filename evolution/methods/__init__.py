"""How each kind of game is solved, probed and trained."""
