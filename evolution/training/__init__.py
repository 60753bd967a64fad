"""Long runs of evolution, which are saved a generation at a time, watched, and resumed."""
