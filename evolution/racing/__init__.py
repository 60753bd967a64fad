"""How `racing` is solved, probed and trained."""
