"""Mapping a Tiled map or an LDtk project in the window."""
