"""Personas, their networks, and how they learn."""
