"""Plays a small level from a script."""

import numpy as np

from engines.state import LOST, PLAYING, WON
from tests.building import env


class Run:
    def __init__(self, text, **settings):
        self.env = env(text, **settings)
        self.states = self.env.start()
        self.state, self.trace = self.states[0], []
        self.hold(0, 2)

    def hold(self, action, frames):
        self.trace += self.env.advance(self.states, np.full(frames, action))[["x", "y", "place"]].tolist()
        return self

    def until(self, action, is_done, most=600):
        for _ in range(most):
            if is_done(self.state) or self.state.status != PLAYING:
                return self
            self.hold(action, 1)
        raise AssertionError("it never happened")

    @property
    def body(self):
        return self.state.hero.body

    @property
    def end(self):
        return {PLAYING: "playing", WON: "won", LOST: self.env.game.causes[self.state.cause].name}[self.state.status]

    @property
    def rise(self):
        return self.trace[1][1] - min(y for _, y, _ in self.trace)
