"""People's plays: reading, keeping and summing them up, and fitting a persona to them."""
