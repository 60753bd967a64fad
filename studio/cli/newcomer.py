"""The command that fits the shipped `newcomer`."""

from pathlib import Path
from typing import Annotated, Any

import numpy as np
from typer import Argument

from engines.registry import GAMES
from evolution.probing.persona_files import NEWCOMER
from evolution.settings.personas import load_persona, save_persona
from resources import RESOURCES
from studio.cli import tables
from studio.cli.options import Workers
from studio.cli.session import session
from studio.cli.terminal import show

# With one to three plays of a level, a late press cannot be told from a lapse.
KEPT = ("timing_error_ms",)


def fit_newcomer(
    folder: Annotated[Path, Argument(help="With plays.csv, runs.csv and levels.", show_default=False)],
    workers: Workers = None,
) -> None:
    """For a maintainer: fit newcomer to PCG Arena's plays, and replace the shipped file."""
    from evolution.people.arena import read_arena
    from evolution.people.calibration import FITTED, calibrate  # scipy is slow to load

    path, observed = RESOURCES / "personas" / f"{NEWCOMER}.yaml", read_arena(folder)
    # From the middle of each range, so that no fold learns of its own plays from an earlier fit.
    start = load_persona(path).model_copy(update={it: FITTED[it].value(0) for it in FITTED if it not in KEPT})
    with session([GAMES["mario"]], 1, workers) as work:
        work.begin(NEWCOMER)
        found = calibrate(start, observed, work.context, kept=KEPT)
    save_persona(path, found.persona)
    plays, wins = np.array([(len(it.won), it.won.sum()) for it in observed]).T
    rows: list[Any] = [
        *([name, f"{value:g}"] for name, value in found.fitted.items()),
        ["Log loss on levels left out", f"{found.loss:.3f}"],
        ["Log loss of a constant", f"{found.constant_loss:.3f}"],
        ["Clear rate of people", f"{wins.sum() / plays.sum():.1%}"],
        ["Clear rate of newcomer", f"{found.clear_rates @ plays / plays.sum():.1%}"],
    ]
    show(tables.table(["Figure", ""], rows))
