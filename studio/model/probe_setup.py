"""Who plays in the next probe, and with what settings."""

from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

from evolution.batches.subjects import ProbeOptions
from evolution.experiments.running import best_for
from evolution.probing.persona_files import default_personas, persona_files
from evolution.registry import method_of
from studio.model.current import Current
from studio.model.options import Options


class Advanced(NamedTuple):
    """What overrules the project, until the designer quits."""

    knobs: Mapping[str, Any] = MappingProxyType({})
    tag: str | None = None
    best: bool = False
    scheduler: str = ""


class ProbeSetup:
    def __init__(self, current: Current, options: Options) -> None:
        self._current, self._options, self._method = current, options, method_of(current.game)
        self.advanced, self.changed = Advanced(), options.changed
        current.switched.connect(self._follow_game)

    def _follow_game(self) -> None:
        """Games that are probed by another method have other personas."""
        if (method := method_of(self._current.game)) is not self._method:
            self._method = method
            self._options.choose("personas", ())

    @property
    def preset(self) -> str:
        return self._options.now.preset

    @property
    def persona_files(self) -> dict[str, Path]:
        return persona_files(self._current.game, self._current.level_project)

    @property
    def personas(self) -> tuple[str, ...]:
        """One that was chosen in another project is left out."""
        project, known = self._current.level_project, self.persona_files
        chosen = tuple(name for name in self._options.now.personas if name in known)
        usual = default_personas(self._current.game, self.preset == "classic")
        return chosen or (project and project.options.personas) or usual

    def toggle_persona(self, name: str) -> None:
        if wanted := set(self.personas) ^ {name}:
            self._options.choose("personas", tuple(it for it in self.persona_files if it in wanted))

    def set_advanced(self, advanced: Advanced) -> None:
        self.advanced = advanced
        self.changed.emit()

    def probe_options(self, preset: str | None = None, every_seed: bool = False) -> ProbeOptions:
        advanced, names = self.advanced, self.personas if self._options.now.personas else ()
        best = best_for if advanced.best else None
        return ProbeOptions(names, preset or self.preset, (), advanced.tag, advanced.knobs, best, every_seed)
