"""A flag for every knob of the classic method, and the options with which commands choose how to measure."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

from pydantic.fields import FieldInfo
from typer import Option

from engines.game import Game
from evolution.campaign.subjects import Brief
from evolution.experiments.running import best_for
from evolution.probing.knobs import Knobs, describe
from evolution.probing.presets import Schedule
from levels.errors import InputError
from levels.project import ProjectOptions
from levels.yaml_file import checked
from studio.cli.session import ERRORS

PANEL = "Knobs of the classic method"
CLASSIC = "classic"


def _flag(name: str) -> str:
    return "--" + (Knobs.model_fields[name].title or name).lower().replace("_", "-")


def _parameter(name: str, annotation: Any, default: Any = None) -> inspect.Parameter:
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def _knob(name: str, field: FieldInfo) -> inspect.Parameter:
    """Its value stays text, for the model to convert and to check."""
    flag, usual = _flag(name), field.default
    if isinstance(usual, bool):
        option = Option(f"{flag}/--no-{flag[2:]}", help=f"{field.description}.", rich_help_panel=PANEL)
        return _parameter(name, Annotated[bool | None, option])
    shown = ",".join(map(str, usual)) if isinstance(usual, tuple) else str(usual)
    metavar = "N,N…" if isinstance(usual, tuple) else "NAME" if isinstance(usual, str) else "N"
    option = Option(flag, help=f"{field.description}.", show_default=shown, metavar=metavar, rich_help_panel=PANEL)
    return _parameter(name, Annotated[str | None, option])


def _announced_best(game: Game) -> dict[str, Any]:
    best = best_for(game)
    remark = describe(best) if best else "nothing, since no stored sweep gives a majority"
    ERRORS.print(f"Note: for {game.name}, --best sets {remark}.", style="yellow")
    return best


def with_knobs(*without: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Replaces a command's `brief` parameter by the flags that make one, less those named."""
    knobs = [name for name in Knobs.model_fields if name not in (*without, "seeds")]
    extras = {
        "seeds": (str | None, Option(metavar="N,N…", help="Measure with each of these seeds."), None),
        "tag": (str | None, Option(help="A name under which the run is kept."), None),
        "best": (bool, Option("--best", help="Use what the sweeps recommend.", rich_help_panel=PANEL), False),
    }

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def run(**values: Any) -> None:
            given = {name: value for name in knobs if (value := values.pop(name)) is not None}
            seeds, tag = values.pop("seeds", None), values.pop("tag")
            brief = Brief(
                seeds=() if seeds is None else checked(Schedule, {"seeds": seeds}).seeds,
                tag=None if tag is None else checked(ProjectOptions, {"tag": tag}).tag,
                knobs=given,
                best=_announced_best if values.pop("best") else None,
            )
            command(brief=brief, **values)

        own = [it for it in inspect.signature(command).parameters.values() if it.name != "brief"]
        added = [
            *(
                _parameter(name, Annotated[kind, option], usual)
                for name, (kind, option, usual) in extras.items()
                if name not in without
            ),
            *(_knob(name, Knobs.model_fields[name]) for name in knobs),
        ]
        run.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
        run.__annotations__ = {it.name: it.annotation for it in (*own, *added)}
        return run

    return decorate


def completed(brief: Brief, personas: list[str] | None, preset: str | None, seed: int | None) -> Brief:
    """A knob implies the classic preset, since no other would heed it."""
    knob = "--best" if brief.best else next(map(_flag, brief.knobs), None)
    if knob and (preset or CLASSIC).lower() != CLASSIC:
        raise InputError(f"{knob} has no effect on the preset '{preset}'", "Leave out one of them.")
    if seed is not None and brief.seeds:
        raise InputError("both --seed and --seeds are given", "Leave out one of them.")
    brief.personas, brief.preset = personas or (), preset or (CLASSIC if knob else "standard")
    brief.seeds = brief.seeds if seed is None else (seed,)
    return brief
