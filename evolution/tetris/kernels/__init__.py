"""The compiled loops of `tetris`. Whatever they call lives here or in the engine."""
