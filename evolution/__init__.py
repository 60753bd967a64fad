"""Players and what they find: networks, evolution, personas, the solver, probes and their results."""
