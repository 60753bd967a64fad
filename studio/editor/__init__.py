"""The canvas, its tools and its overlays."""
