"""Many levels at once: what to probe, each probe in brief, and the curve that they make."""
