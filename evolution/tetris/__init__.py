"""The players of `tetris`: weights that rank every placement of a piece."""
