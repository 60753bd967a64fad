"""Reads the YAML files of PEAK, whose units are pixels. What differs by game is data, in the dialect's file."""
