"""Shipped data: dialects, personas, pixel art and the theme."""

from pathlib import Path

RESOURCES = Path(__file__).parent
