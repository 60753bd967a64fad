"""The tiles that the engine knows, and the rules of those that change in play."""
