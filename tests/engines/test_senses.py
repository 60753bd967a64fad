import numpy as np
import pytest

from engines.environment import Environment
from engines.senses import SenseSettings
from engines.sideview.data import FLOOR, LEFT
from studio.contract.scribbles import scribble
from tests.building import MARIO, env

pytestmark = pytest.mark.usefixtures("warm")

ROOM = "?.........G ........... ..P...E#... ###.#######"


def test_the_fourteen_senses():
    room = env(ROOM)
    states = room.start()
    room.advance(states, 0)
    senses = dict(zip(MARIO.sense_labels(SenseSettings()), room.sense(states, SenseSettings()).tolist(), strict=True))
    tiles = {name: round(value * 7.8125, 2) for name, value in senses.items()}
    assert len(senses) == 14
    assert [tiles[f"ray at {angle}°"] for angle in (0, 60, -60, 180)] == [4.5, 7.81, 0.75, 2.5]
    assert tiles["enemy ahead"] == 3.96
    assert [senses[name] for name in ("on the ground", "can jump", "constant")] == [1, 1, 1]
    assert senses["blocks near"] == pytest.approx(0.2)


def test_forward_is_the_route_of_travel():
    room = env("G..P...... #.########")
    states = room.start()
    room.advance(states, [LEFT] * 3)
    assert room.sense(states, SenseSettings())[7] == 1  # a pit ahead


def test_the_grid_has_368_cells():
    room, settings = env(ROOM), SenseSettings(kind="grid")
    states = room.start()
    room.advance(states, 0)
    senses = dict(zip(MARIO.sense_labels(settings), room.sense(states, settings), strict=True))
    assert len(senses) == 368
    assert [senses[name] for name in ("solid +0,+1", "solid +1,+0", "solid -3,+0", "hazard +4,+0")] == [1, -0.5, 1, 1]


def test_rays_agree_with_marching_in_tiny_steps():
    random, settings = np.random.default_rng(0), SenseSettings(ray_angles=(0, 17, 41, 90, -33, -75, 180, 200))
    for seed in range(60):
        room = Environment(scribble(MARIO, random))
        states = room.start()
        room.advance(states, room.random_actions(7, seed) & 3)
        state, solid = states[0], room.world.cells["traits"] & FLOOR != 0
        if state.y < -1:  # from far above a level, rays take the player to be just above it
            continue
        forward = -1 if state.hero.body.vx < -1 / 32 / 60 else 1
        steps = np.arange(0.0005, 7.8125, 0.001)
        for angle, sensed in zip(np.radians(settings.ray_angles), room.sense(states, settings), strict=False):
            x, y = np.floor([state.x + forward * np.cos(angle) * steps, state.y - np.sin(angle) * steps]).astype(int)
            inside = (y >= 0) & (y < len(solid))
            hits = (x < 0) | (x >= solid.shape[1]) | (inside & solid[y * inside, x % solid.shape[1]])
            assert -0.002 <= sensed * 7.8125 - (steps[np.argmax(hits)] if hits.any() else 7.8125) <= 0.252


@pytest.mark.parametrize(("wall", "reading"), [(20, 18.5 / 32), (32, 30.5 / 32), (34, 1)])
def test_the_longest_ray_sees_a_far_wall_and_nothing_past_its_reach(wall, reading):
    room = env(" ".join([".P" + "." * (wall - 2) + "#" + "." * (38 - wall) + "G", "#" * 40]))
    sensed = room.sense(room.start(), SenseSettings(ray_angles=(0,), ray_range=32))[0]
    assert sensed == pytest.approx(reading)
