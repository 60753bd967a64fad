"""A player that plans by rollouts in the real engine, and so needs no training for a game."""
