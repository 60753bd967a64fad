"""The report: one HTML file that needs nothing else. It is written a level at a time, and names no folder."""

import base64
import hashlib
import json
import time
import zlib
from collections.abc import Iterable, Iterator, Sequence
from importlib.metadata import version
from string import Template
from typing import Any, BinaryIO

import jinja2
from markupsafe import Markup
from PIL import Image

from engines.game import Game
from evolution.campaign.overview import Campaign, ProbedLevel
from evolution.experiments.arms import Experiment
from evolution.people.summary import beside
from evolution.registry import method_of
from resources import RESOURCES
from studio import wording
from studio.art.colours import COLOURS, HEAT_STOPS, MOST_PINS, VERDICT_TONES, severity_colour
from studio.art.look import TILE_PIXELS, look_of
from studio.art.map_art import art_of
from studio.report import experiment_sheets
from studio.report.charts import Chart, charts_of, difficulty_chart
from studio.report.clips import Clip, clip_of_finding, clips_of, script_of
from studio.report.cost_sheets import cost_sheet, practice_sheet
from studio.report.coverage import coverage_sheet
from studio.report.people import people_beside
from studio.report.pictures import level_picture, png
from studio.report.scenery import Scenery, art_address, data_address
from studio.report.sheets import CAMPAIGN_KEY, campaign_sheet, metrics_sheet, total_cost

FOLDER = RESOURCES / "report"
SMOOTH_SPRITE_PIXELS = 192


def _packed(value: Any) -> str:
    return base64.b64encode(zlib.compress(json.dumps(value, separators=(",", ":")).encode())).decode()


def _chart(chart: Chart) -> dict[str, str]:
    return {"name": chart.name, "address": data_address("svg+xml", chart.image("svg"))}


def _clip(clip: Clip, scenery: Scenery) -> dict[str, str]:
    playthrough = clip.playthrough
    return {
        "name": playthrough.name,
        "colour": playthrough.colour,
        "ending": clip.ending,
        "script": _packed(script_of(clip, scenery)),
    }


def _atlas(game: Game) -> str:
    """Its sprites, one under another."""
    look = look_of(game)
    side = SMOOTH_SPRITE_PIXELS if look.is_smooth else TILE_PIXELS
    atlas = Image.new("RGBA", (side, side * len(look.names)))
    for number, name in enumerate(look.names):
        atlas.paste(look.image(name, side), (0, side * number))
    return data_address("png", png(atlas))


def _level(measured: ProbedLevel, with_art: bool) -> dict[str, Any]:
    subject, env, bots = measured
    people, on_people = people_beside(subject, env)
    result = beside(bots, people)
    art = art_of(subject.link, env.game) if with_art else None
    scenery, picture = Scenery(env, art), level_picture(env, result, art)
    clips = [_clip(clip, scenery) for clip in clips_of(env, result)]
    findings = [
        {
            "text": it.text,
            "tone": severity_colour(it),
            "clip": (clip := clip_of_finding(env, result, it)) and _clip(clip, scenery),
        }
        for it in result.findings[:MOST_PINS]
    ]
    return {
        "name": wording.title_of(subject.name),
        "verdict": wording.VERDICTS[result.verdict],
        "tone": VERDICT_TONES[result.verdict],
        "difficulty": wording.difficulty(env.game, bots),
        "people": on_people,
        "notes": subject.notes,
        "picture": art_address(picture, art) if art else data_address("png", png(picture)),
        "heat": method_of(env.game).words.heat,
        "set": _packed(scenery.described()),
        "clips": clips,
        "findings": findings,
        "more_findings": max(len(result.findings) - MOST_PINS, 0),
        "cost": cost_sheet(list(result.personas.values())),
        "coverage": coverage_sheet(result),
        "practice": practice_sheet(list(result.personas.values())),
        "metrics": metrics_sheet(
            env.level, [it for it in result.personas.values() if it.attempts], subject.options.bands
        ),
    }


def _experiments(experiments: Iterable[Experiment]) -> Iterator[dict[str, Any]]:
    for it in experiments:
        charts = [_chart(chart) for chart in charts_of(it)]
        yield {"title": experiment_sheets.title_of(it), "charts": charts, "sheets": experiment_sheets.sheets_of(it)}


def write_page(
    file: BinaryIO,
    campaigns: list[Campaign],
    levels: Iterable[ProbedLevel],
    experiments: list[Experiment],
    left_out: Sequence[str],
    with_art: bool = True,
) -> None:
    """`levels` are the campaigns', in order."""
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    script, subjects = (FOLDER / "player.js").read_text("utf-8"), [row.subject for it in campaigns for row in it.rows]
    style = Template((FOLDER / "page.css").read_text("utf-8")).substitute(COLOURS, heat=", ".join(HEAT_STOPS))
    pieces = environment.from_string((FOLDER / "page.html").read_text("utf-8")).generate(
        title=campaigns[0].title if len(campaigns) == 1 else f"{len(campaigns)} campaigns",
        date=time.strftime("%Y-%m-%d"),
        version=version("playprobe"),
        presets=dict.fromkeys(it.preset.name for it in subjects),
        seeds=dict.fromkeys(seed for it in subjects for seed in it.seeds if seed is not None),
        tags=dict.fromkeys(it.tag for it in subjects if it.tag),
        style=Markup(style),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        key=CAMPAIGN_KEY,
        left_out=left_out,
        difficulty_help=wording.DIFFICULTY_HELP,
        campaigns=[
            {"sheet": campaign_sheet(it), "total": total_cost(it), "chart": _chart(difficulty_chart(it))}
            for it in campaigns
        ],
        experiments=list(_experiments(experiments)),
        atlases={game.name: _atlas(game) for game in dict.fromkeys(it.game for it in subjects)},
        levels=(_level(it, with_art) for it in levels),
    )
    file.writelines(piece.encode(errors="replace") for piece in pieces)
