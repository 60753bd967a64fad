"""People in the window: their plays beside the bots, and the game alone for a tester."""
