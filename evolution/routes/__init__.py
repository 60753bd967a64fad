"""Whether a level can be finished, by which ways, and in which sections."""
