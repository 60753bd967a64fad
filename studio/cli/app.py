"""Every command of the command line."""

from importlib.metadata import version
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, Typer

from engines.outside import FAULTS
from studio.cli import balancing, commands, experiments, fitting, gate, maps, newcomer, people, suggesting, training
from studio.cli.options import Dialect, GameOption
from studio.cli.remedies import remedies
from studio.cli.terminal import note, survive_any_encoding
from studio.cli.watching import watch
from studio.startup import open_window

app = Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(is_asked: bool) -> None:
    if is_asked:
        print(f"Playprobe {version('playprobe')}")
        raise Exit


@app.callback()
def _about(
    _: Annotated[bool, Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Playprobe playtests a level as you design it. With no command, or with only a path, it opens the studio."""


@app.command("open")
def open_studio(
    path: Annotated[Path | None, Argument(help="A level, a map or a project.")] = None,
    game: GameOption = None,
    dialect: Dialect = None,
) -> None:
    """Open the studio."""
    raise Exit(open_window(path, game, dialect))


for _command in (commands.probe, watch, commands.solve, commands.compare, remedies, suggesting.suggest, fitting.fit):
    app.command()(_command)
app.command()(commands.bench)
app.command("report", rich_help_panel="A whole game")(balancing.write_report)
for _whole in (balancing.campaign, balancing.export, gate.check, balancing.runs):
    app.command(rich_help_panel="A whole game")(_whole)
app.command(rich_help_panel="People")(people.play)
app.command("import", rich_help_panel="People")(people.import_files)
for _with_plays in (people.plays, people.calibrate):
    app.command(rich_help_panel="People")(_with_plays)
for _mapping in (maps.inspect, maps.link, maps.convert):
    app.command(rich_help_panel="Tiled and LDtk")(_mapping)
for _training in (training.train, training.replay, training.history, experiments.experiment, training.score):
    app.command(rich_help_panel="Training")(_training)
for _chore in (training.study, commands.school, commands.rate, commands.contract):
    app.command(rich_help_panel="For maintainers")(_chore)
app.command("fit-newcomer", rich_help_panel="For maintainers")(newcomer.fit_newcomer)


def _with_default_command(words: list[str]) -> list[str]:
    """A first word that looks like neither a path nor an option is left for Typer to report."""
    first = words[0] if words else "--"
    names = {command.name or getattr(command.callback, "__name__", "") for command in app.registered_commands}
    is_for_typer = first in {*names, "-h", "--help", "--version"} or (first.isalpha() and not Path(first).exists())
    return words if is_for_typer else ["open", *words]


def run(words: list[str]) -> None:
    survive_any_encoding()
    for fault in FAULTS:
        note(f"the game {fault}")
    app(_with_default_command(words), prog_name="playprobe")
