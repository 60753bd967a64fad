"""Replays and live play."""
