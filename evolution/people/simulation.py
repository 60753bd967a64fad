"""A level made ready once, on which many variants of one persona then make attempts."""

from dataclasses import dataclass, replace

import numpy as np

from engines.environment import Environment
from engines.graph import Integers
from engines.records import Table, concatenated
from evolution.jobs import JobContext, Stop
from evolution.probing.pipeline import Prober
from evolution.results.store import Store
from evolution.routes.measuring import Ensemble, attempt
from evolution.routes.probe import RouteProbe
from evolution.seeds import seed_of
from evolution.settings.personas import Persona
from evolution.settings.presets import PRESETS
from levels.errors import InputError


@dataclass(frozen=True)
class Simulation:
    """Every variant keeps the routes and the practice of the persona that it was made ready for."""

    env: Environment
    ensembles: list[Ensemble]  # none if the level cannot be played

    @classmethod
    def of(cls, env: Environment, persona: Persona, context: JobContext) -> "Simulation":
        probe = Prober([persona], PRESETS["quick"], None, context, Store()).practised(env)
        if not isinstance(probe, RouteProbe):
            raise InputError(
                f"the players of {env.game.name} cannot be fitted to people's plays", "Choose a side-view game."
            )
        return cls(env, probe.ensembles.get(persona.name, []))

    @property
    def path(self) -> Integers:
        """[step, x or y] along the plainest route."""
        return np.column_stack(self.env.grid.cells(self.ensembles[0].divided.route.path["source"]))

    def attempts(self, persona: Persona, count: int, seed: int, stop: Stop) -> Table:
        """Each from the spawn to its first failure. Routes get their usual shares."""
        shares = np.cumsum([0, *(len(it.attempts) for it in self.ensembles)])
        cuts, parts = (shares * count + seed % shares[-1]) // shares[-1], []
        for ensemble, low, high in zip(self.ensembles, cuts, cuts[1:], strict=False):
            variant = replace(
                ensemble,
                persona=persona,
                attempts=range(seed * count + low, seed * count + high),
                seed=seed_of(ensemble.seed, seed),
            )
            if high > low:
                parts.append(attempt(self.env, variant, range(high - low), stop, restarts=False)[1].episodes)
        return concatenated(parts)
