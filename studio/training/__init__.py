"""The window in which training runs are started, watched and browsed."""
