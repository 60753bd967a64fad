"""Godot 3 and 4 text scenes. No script is ever read or run."""
