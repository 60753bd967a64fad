"""Plays the parts of a level that its plainest route leaves out."""
