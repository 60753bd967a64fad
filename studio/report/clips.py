"""Replays as scenes, which play without the engine: in the report's page, or as a GIF."""

from collections.abc import Callable, Iterator
from math import ceil
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from PIL import Image, ImageFont

from engines.environment import Environment
from engines.game import Scene
from engines.state import FRAMES_PER_SECOND
from evolution.results.model import Finding, ProbeResult
from studio.art.colours import COLOURS
from studio.art.look import TILE_PIXELS, look_of, whole_of
from studio.art.map_art import MapArt
from studio.playthrough import SOLVER, Playthrough
from studio.recorded_runs import playthrough_of
from studio.report.pictures import Picture
from studio.report.scenery import Scenery

VIEW_TILES = 30, 15
PAGE_STEP, GIF_STEP = 2, 3  # frames from one shot to the next; a GIF counts in hundredths of a second
MOST_SHOTS = 1200  # a longer run gets fewer a second
LEAD_IN_FRAMES = 4 * FRAMES_PER_SECOND
PRECISION = 100  # a page has positions in hundredths of a tile
LAST_SHOT_MS = 1500
CAPTION_PIXELS = 12


class Shot(NamedTuple):
    corner: tuple[float, float]  # of the view
    scene: Scene


class Clip(NamedTuple):
    playthrough: Playthrough
    first_frame: int = 0

    @property
    def view(self) -> tuple[float, float]:
        """In tiles."""
        whole, scale = whole_of(self.playthrough.env), self.playthrough.env.game.view_scale
        return (VIEW_TILES[0] * scale, VIEW_TILES[1] * scale) if scale else (whole.width, whole.height)

    @property
    def ending(self) -> str:
        return self.playthrough.ending if self.playthrough.is_over else "gets no farther"

    def step(self, least: int) -> int:
        return least * max(ceil((self.playthrough.frames - self.first_frame) / least / MOST_SHOTS), 1)

    def shots(self, step: int) -> Iterator[Shot]:
        playthrough, whole, (across, down) = self.playthrough, whole_of(self.playthrough.env), self.view
        for frame in (*range(self.first_frame, playthrough.frames, step), playthrough.frames):
            playthrough.seek(frame)
            (x, y), first = np.subtract(playthrough.position, playthrough.origin).tolist(), playthrough.origin[0]
            left = min(max(x - across / 2, whole.left), whole.right - across)
            top = min(max(y - down / 2, whole.top), whole.bottom - down)
            if across > whole.width:
                left = whole.left + (whole.width - across) / 2
            if down > whole.height and not playthrough.env.game.is_side_view:
                top = whole.top + (whole.height - down) / 2
            yield Shot((left, top), playthrough.scene(first + left - 1, first + left + across + 1))


def clip_of_finding(env: Environment, result: ProbeResult, finding: Finding) -> Clip | None:
    if finding.replay is None:
        return None
    colour = result.personas[finding.persona].persona.colour if finding.persona else COLOURS["player"]
    playthrough = Playthrough(env, finding.replay, finding.persona or SOLVER, colour)
    return Clip(playthrough, playthrough.frame_before_the_end(LEAD_IN_FRAMES))


def clips_of(env: Environment, result: ProbeResult) -> Iterator[Clip]:
    """Each persona's typical attempt, and the solver's run."""
    for one in result.personas.values():
        if one.attempts:
            yield Clip(playthrough_of(env, one, one.runs.typical()))
    if result.solution.replay:
        yield Clip(Playthrough(env, result.solution.replay, SOLVER))


def script_of(clip: Clip, scenery: Scenery) -> dict[str, Any]:
    """For `player.js`. A shot leaves out the changed tiles if they are the last one's."""
    step, shots, changed = clip.step(PAGE_STEP), [], None
    for corner, played in clip.shots(step):
        scene = scenery.record(played)
        figures = [
            [
                scenery.number_of(it.sprite),
                *(round(PRECISION * v) for v in (it.x, it.y, it.size)),
                round(it.angle),
                int(it.mirrored),
            ]
            for it in (*scene.figures, scene.player)
        ]
        tiles = [[int(x), int(y), scenery.number_of(name)] for x, y, name in scene.changed]
        shots.append(
            [*(round(PRECISION * v) for v in corner), figures, scene.readout, None if tiles == changed else tiles]
        )
        changed = tiles
    return {
        "name": clip.playthrough.name,
        "ending": clip.ending,
        "view": clip.view,
        "start": clip.first_frame / FRAMES_PER_SECOND,
        "step": step / FRAMES_PER_SECOND,
        "shots": shots,
    }


def caption_font(text: str) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """Pillow's own font has little but ASCII, and Pillow draws a text in one font."""
    if not text.isascii():
        from studio.report.fonts import fonts_for  # matplotlib is slow to load

        if fonts := fonts_for(frozenset(it for it in text if not it.isascii())):
            return ImageFont.truetype(fonts[-1].fname, CAPTION_PIXELS, fonts[-1].index)
    return ImageFont.load_default(CAPTION_PIXELS)


def write_gif(clip: Clip, file: BinaryIO, check: Callable[[], None], art: MapArt | None = None) -> None:
    env, step, (across, down) = clip.playthrough.env, clip.step(GIF_STEP), clip.view
    zoom = round(TILE_PIXELS * VIEW_TILES[1] / down) if look_of(env.game).is_smooth else TILE_PIXELS
    size, shots = (round(across * zoom), round(down * zoom)), list(clip.shots(step))

    def drawn(shot: Shot) -> Image.Image:
        check()
        picture = Picture(env, size, zoom, shot.corner, art)
        picture.draw(shot.scene, clip.playthrough.origin)
        text = clip.ending if shot is shots[-1] else shot.scene.readout.replace("·", " ")
        picture.pen.text(
            (6, 4), text, COLOURS["text"], font=caption_font(text), stroke_width=2, stroke_fill=COLOURS["void"]
        )
        return picture.image.quantize(method=Image.Quantize.FASTOCTREE)

    durations = [1000 * step // FRAMES_PER_SECOND] * (len(shots) - 1) + [LAST_SHOT_MS]
    drawn(shots[0]).save(file, "gif", save_all=True, append_images=map(drawn, shots[1:]), duration=durations, loop=0)
