"""Estimates of a flight in open air. They guide choices; only the engine decides what happens."""

from math import sqrt

from engines.compiling import inner
from engines.sideview.settings import Motion


@inner
def rise_left(motion: Motion, vy: float) -> float:
    return vy * vy / (2 * motion.gravity) if vy < 0 else 0.0


@inner
def frames_to_descend(motion: Motion, vy: float, drop: float) -> float:
    """Until the feet come down to `drop` tiles below where they are, or reach their apex if that is lower."""
    frames = max(-vy, 0.0) / motion.gravity
    fall, speed = drop + rise_left(motion, vy), max(vy, 0.0)
    if fall <= 0:
        return frames
    until_capped = (motion.fall_cap * motion.fall_cap - speed * speed) / (2 * motion.fall_gravity)
    free_fall = min(fall, until_capped)
    frames += (sqrt(speed * speed + 2 * motion.fall_gravity * free_fall) - speed) / motion.fall_gravity
    return frames + (fall - free_fall) / motion.fall_cap


@inner
def distance_at_full_throttle(motion: Motion, speed: float, top_speed: float, frames: float) -> float:
    gain = motion.acceleration * motion.air_control
    if speed >= top_speed or gain == 0:
        return speed * frames
    gaining = min((top_speed - speed) / gain, frames)
    return speed * frames + gain * gaining * (frames - gaining / 2)


@inner
def speed_after_run_up(motion: Motion, speed: float, top_speed: float, distance: float) -> float:
    return min(sqrt(speed * speed + 2 * motion.acceleration * max(distance, 0.0)), top_speed)
