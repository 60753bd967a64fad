"""The window for a whole game: its levels side by side, experiments, stored runs and exports."""
