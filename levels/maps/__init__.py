"""Tiled maps and LDtk projects, which we read through a mapping and never write."""
