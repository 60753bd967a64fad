"""Proposes small edits that bring a level to a target."""
