"""The movement core, terrain and senses that every side-view game shares."""
