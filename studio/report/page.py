"""The report: one HTML file that needs nothing else. It is written a level at a time, and names no folder."""

import base64
import hashlib
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from importlib.metadata import version
from string import Template
from tempfile import TemporaryFile
from typing import IO, Any, BinaryIO

import jinja2
from markupsafe import Markup
from PIL import Image

from engines.game import Game
from evolution.batches.subjects import Subject
from evolution.campaign.overview import Campaign, ProbedLevel
from evolution.experiments.arms import Experiment
from evolution.gate.changes import Changes
from resources import RESOURCES
from studio import cost_wording, wording
from studio.art.colours import COLOURS, HEAT_STOPS, TARGET_TONES
from studio.art.look import TILE_PIXELS, look_of
from studio.art.map_art import art_of
from studio.report import experiment_sheets, glance
from studio.report.charts import PHONE_INCHES, WIDTH_INCHES, Chart, charts_of, difficulty_chart
from studio.report.level_section import section_of
from studio.report.level_sheets import TARGET_HELP
from studio.report.people import counted, with_people
from studio.report.pictures import png
from studio.report.scenery import data_address
from studio.report.sheets import CAMPAIGN_KEY, MARK_HELP, Cell, Sheet, campaign_sheet, total_cost
from studio.report.strips import COLUMN_RULER_HEIGHT, ROW_RULER_WIDTH

FOLDER = RESOURCES / "report"
SCRIPTS = "player.js", "pins.js"
SMOOTH_SPRITE_PIXELS = 192
NUMBER_RANGE = re.compile(r"(\b\d{1,3}% \(\d{1,3}–\d{1,3}\)|\b\d{1,4}–\d{1,4}\b%?)")
CAMPAIGN_TERMS = [
    ("Difficulty", wording.DIFFICULTY_HELP),
    ("The bots", "Only newcomer is fitted to people's plays, and those were of another game."),
    ("Figures and signs", CAMPAIGN_KEY),
    *((f"{name.capitalize()} band", text) for name, text in wording.BAND_HELP.items()),
    *((f"▲ {name}", text) for name, text in MARK_HELP.items()),
    ("Targets", TARGET_HELP),
    ("People", "Imported plays from the spawn, of the level as it is now."),
    ("To finish", cost_wording.COST_HELP),
]


def _terms_of(sheet: Sheet) -> list[tuple[str, str]]:
    """All that the window shows on hover, by the heading of its column or else by its cell."""
    pairs = (pair for row in sheet.rows for pair in zip(sheet.headings, row, strict=True))
    return list(dict.fromkeys((heading or cell.text, cell.help) for heading, cell in pairs if cell.help))


def _unbroken(text: str) -> Markup:
    """A line never ends inside a range of numbers, or between a rate and its interval."""
    parts = enumerate(NUMBER_RANGE.split(text))
    return Markup().join(Markup('<span class="range">{}</span>').format(it) if odd % 2 else it for odd, it in parts)


def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(FOLDER),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.globals |= {"terms_of": _terms_of, "ruler_size": (ROW_RULER_WIDTH, COLUMN_RULER_HEIGHT)}
    environment.globals["target_tones"] = TARGET_TONES
    environment.filters["unbroken"] = _unbroken
    return environment


def _address(chart: Chart, inches: float = WIDTH_INCHES) -> str:
    return data_address("svg+xml", chart.image("svg", inches))


def _atlas(game: Game) -> str:
    """Its sprites, one under another."""
    look = look_of(game)
    side = SMOOTH_SPRITE_PIXELS if look.is_smooth else TILE_PIXELS
    atlas = Image.new("RGBA", (side, side * len(look.names)))
    for number, name in enumerate(look.names):
        atlas.paste(look.image(name, side), (0, side * number))
    return data_address("png", png(atlas))


def _experiment(experiment: Experiment) -> dict[str, Any]:
    return {
        "title": experiment_sheets.title_of(experiment),
        "games": dict.fromkeys([*(it.game for it in experiment.series), *(it.game for it in experiment.runs)]),
        "charts": [{"name": it.name, "address": _address(it)} for it in charts_of(experiment)],
        "sheets": experiment_sheets.sheets_of(experiment),
    }


def _campaign_sheet(campaign: Campaign) -> Sheet:
    """A level's number joins its name, unless all the names begin with numbers of their own."""
    sheet = campaign_sheet(campaign)
    are_numbered = all(name.text[:1].isdigit() for _, name, *_ in sheet.rows)
    rows = [
        [Cell(name.text if are_numbered else f"{number.text}. {name.text}"), *cells]
        for number, name, *cells in sheet.rows
    ]
    return sheet._replace(headings=sheet.headings[1:], rows=rows).without_empty_columns()


def _campaigns(campaigns: Sequence[Campaign]) -> Iterator[dict[str, Any]]:
    first = 0
    for it in campaigns:
        game, chart, is_a_curve = it.rows[0].subject.game.name, difficulty_chart(it), len(it.rows) > 1
        yield {
            "title": it.title.removesuffix(f" ({game})"),
            "game": game,
            "first": first + 1,
            "sheet": _campaign_sheet(it),
            "total": total_cost(it),
            "chart": is_a_curve and _address(chart),
            "phone_chart": is_a_curve and _address(chart, PHONE_INCHES),
        }
        first += len(it.rows)


def _about(subjects: Sequence[Subject]) -> list[str]:
    def listed(values: Iterable[object]) -> str:
        return ", ".join(dict.fromkeys(str(it) for it in values if it not in (None, "")))

    seeds = listed(seed for it in subjects for seed in it.seeds)
    parts = [
        counted(len(subjects), "level"),
        f"{listed(it.preset.name for it in subjects)} preset",
        seeds and f"seeds {seeds}" + "; the levels' own sections show the first" * ("," in seeds),
        listed(it.tag for it in subjects),
        time.strftime("%Y-%m-%d"),
        f"Playprobe {version('playprobe')}",
    ]
    return list(filter(None, parts))


def _write_sections(
    file: IO[str], campaigns: Sequence[Campaign], levels: Iterable[ProbedLevel], changes: Changes, with_art: bool
) -> list[glance.LevelBrief]:
    """Returns what the top of the page needs of each."""
    rows, template = [row for it in campaigns for row in it.rows], _templates().get_template("level.html")
    has_several_games, briefs = len({it.subject.game for it in rows}) > 1, []
    for position, (row, (subject, env, bots)) in enumerate(zip(rows, levels, strict=True)):
        (result, on_people), news = with_people(subject, env, bots), changes.remarks.get(position, [])
        link, art = f"level-{position + 1}", art_of(subject.link, env.game) if with_art else None
        file.writelines(template.generate(section_of(subject, env, result, on_people, news, art), id=link))
        name = wording.title_of(subject.name) + f" ({subject.game.name})" * has_several_games
        faults = glance.faults_of(subject, result)
        briefs.append(glance.LevelBrief(name, link, result.verdict == "beatable", faults, row.targets, news))
    return briefs


def write_page(
    file: BinaryIO,
    campaigns: list[Campaign],
    levels: Iterable[ProbedLevel],
    experiments: list[Experiment],
    changes: Changes,
    left_out: Sequence[str],
    with_art: bool = True,
) -> None:
    """`levels` are the campaigns', in order. Their sections wait in a file, since the summary of them comes first."""
    subjects = [row.subject for it in campaigns for row in it.rows]
    script = "\n".join((FOLDER / name).read_text("utf-8") for name in SCRIPTS)
    style = Template((FOLDER / "page.css").read_text("utf-8")).substitute(COLOURS, heat=", ".join(HEAT_STOPS))
    with TemporaryFile("w+", encoding="utf-8", errors="replace") as sections:
        briefs = _write_sections(sections, campaigns, levels, changes, with_art)
        sections.seek(0)
        values = {
            "title": campaigns[0].title if len(campaigns) == 1 else f"{len(campaigns)} campaigns",
            "about": _about(subjects),
            "style": Markup(style),
            "script": Markup(script),
            "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            "cards": glance.cards_of(briefs, left_out, changes),
            "most_shown": glance.MOST_SHOWN,
            "missing": [it for items in glance.missing_levels(left_out, changes) for it in items],
            "key": CAMPAIGN_TERMS,
            "campaigns": _campaigns(campaigns),
            "sections": map(Markup, sections),
            "experiments": list(map(_experiment, experiments)),
            "atlases": {game.name: _atlas(game) for game in dict.fromkeys(it.game for it in subjects)},
        }
        file.writelines(it.encode(errors="replace") for it in _templates().get_template("page.html").generate(values))
