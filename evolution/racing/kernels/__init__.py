"""The compiled loops of `racing`."""
