"""Estimates of a flight in open air. They guide choices; only the engine decides what happens."""

from math import sqrt

from engines.compiling import inner
from engines.sideview.settings import Motion

LEAST_EASED = 0.02  # of a rate, so that a speed does reach its target
EASED_RUN_UP = 5  # times the steady one, to come within 3% of the top speed


@inner
def eased(motion: Motion, shortfall: float) -> float:
    """The share of acceleration, skid or friction that acts while the speed is this far from its target."""
    return max(1 - motion.easing + motion.easing * shortfall / motion.run_speed, LEAST_EASED)


@inner
def run_up_to(motion: Motion, top_speed: float, traction: float) -> float:
    longer = motion.easing * (EASED_RUN_UP * motion.run_speed - top_speed)
    return top_speed * (top_speed + longer) / (2 * motion.acceleration * traction)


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
    gravity = motion.fall_gravity
    if motion.fall_drag:  # as at a third of the way to the last speed, since what acts early counts for more
        gravity -= motion.fall_drag * (2 * speed + min(sqrt(speed * speed + 2 * gravity * fall), motion.fall_cap)) / 3
        gravity = max(gravity, LEAST_EASED * motion.fall_gravity)
    until_capped = (motion.fall_cap * motion.fall_cap - speed * speed) / (2 * gravity)
    free_fall = min(fall, until_capped)
    frames += (sqrt(speed * speed + 2 * gravity * free_fall) - speed) / gravity
    return frames + (fall - free_fall) / motion.fall_cap


@inner
def distance_at_full_throttle(motion: Motion, speed: float, top_speed: float, frames: float) -> float:
    gain = motion.acceleration * motion.air_control
    if speed >= top_speed or gain == 0:
        return speed * frames
    if motion.easing:  # likewise, as at a third of the way to the last speed
        gain *= eased(motion, top_speed - speed)
        gain /= 1 + motion.easing * motion.acceleration * motion.air_control * frames / (3 * motion.run_speed)
    gaining = min((top_speed - speed) / gain, frames)
    return speed * frames + gain * gaining * (frames - gaining / 2)


@inner
def speed_after_run_up(motion: Motion, speed: float, top_speed: float, distance: float) -> float:
    if motion.easing:
        while distance > 0 and speed < top_speed:
            speed += motion.acceleration * eased(motion, top_speed - speed)
            distance -= speed
        return min(speed, top_speed)
    return min(sqrt(speed * speed + 2 * motion.acceleration * max(distance, 0.0)), top_speed)
