"""Experiments on the players themselves: their senses, their genetic algorithm, and training on every level."""
