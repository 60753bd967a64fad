"""Pixel art, colours and pictures of levels."""
