"""The window, its commands, and its dealings with files and workers."""
