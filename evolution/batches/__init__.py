"""Long jobs, as tasks that threads or a cluster do and the store remembers."""
