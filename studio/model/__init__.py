"""What the window shows: open levels, their edits, and the choices of view."""
