"""How the car moves. Steering turns its body; the tyres then pull its path after it, as far as they grip."""

from math import sqrt

from engines.compiling import inner
from engines.racing.controls import clamp
from engines.racing.data import Car, RacingState, Surface

OVERSTEER = 1.15  # at speed, full lock asks this much of the grip of tarmac, so the tail drifts out
BRAKING_GRIP_LOSS = 0.25  # the share of sideways grip that full braking takes
SLIDE_SLOPE = 0.08  # sideways speed over forward speed, past which the car counts as sliding


@inner
def speed_of(state: RacingState) -> float:
    return sqrt(state.velocity_x * state.velocity_x + state.velocity_y * state.velocity_y)


@inner
def _turn(state: RacingState, car: Car, speed: float) -> None:
    if speed > 0 and state.wheel != 0:
        angle = state.wheel * min(speed / car.turning_radius, OVERSTEER * car.grip / speed)
        x, y = state.heading_x - angle * state.heading_y, state.heading_y + angle * state.heading_x
        shrink = 1 / sqrt(x * x + y * y)
        state.heading_x, state.heading_y = x * shrink, y * shrink


@inner
def _driven(forward: float, pedal: float, car: Car, surface: Surface) -> float:
    """The forward speed a frame later. There is no reverse gear."""
    if pedal > 0:
        gain = pedal * car.acceleration * surface.grip * (1 - forward * abs(forward) / (car.top_speed * car.top_speed))
        forward = min(forward + gain, car.top_speed)
    slowing = (max(-pedal, 0.0) * car.braking + (1 - abs(pedal)) * car.coasting) * surface.grip
    return forward - clamp(forward, -slowing, slowing) - forward * surface.drag


@inner
def move(state: RacingState, car: Car, surface: Surface, steering: float, pedal: float) -> None:
    state.wheel += clamp(steering - state.wheel, -car.wheel_speed, car.wheel_speed)
    state.pedal = pedal
    speed = speed_of(state)
    state.peak_speed = max(state.peak_speed, speed)
    _turn(state, car, speed)
    ahead_x, ahead_y = state.heading_x, state.heading_y
    forward = _driven(state.velocity_x * ahead_x + state.velocity_y * ahead_y, pedal, car, surface)
    sideways = state.velocity_y * ahead_x - state.velocity_x * ahead_y
    grip = car.grip * surface.grip * (1 + BRAKING_GRIP_LOSS * min(pedal, 0.0))
    sideways -= clamp(sideways, -grip, grip)
    state.is_sliding = abs(sideways) > SLIDE_SLOPE * abs(forward)
    state.velocity_x, state.velocity_y = forward * ahead_x - sideways * ahead_y, forward * ahead_y + sideways * ahead_x
    state.x += state.velocity_x
    state.y += state.velocity_y
