"""What a probe returns, and where that is kept."""
