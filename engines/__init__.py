"""The games' rules and senses, compiled. Nothing here draws."""
