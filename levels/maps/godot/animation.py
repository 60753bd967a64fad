"""How an AnimationPlayer, or a path, moves a body."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from levels.errors import InputError
from levels.maps.godot.geometry import TOLERANCE, Transform, as_points, curve_of, distances_along
from levels.maps.godot.nodes import Node
from levels.maps.godot.poses import PROGRESS, RATIO, Poses
from levels.maps.godot.resources import LARGEST_NUMBER, Resource, Vectors

ONCE, LOOP, PING_PONG = range(3)  # Godot's loop modes
SAMPLES = 1025  # of one round
INSTANT = 0.01  # seconds; a first key that lasts no longer is never seen
PRECISION = 0.05  # tiles
LEAST_TRAVEL = 0.3  # tiles; anything less is bobbing
BEZIER_KEY_LENGTH = 5
COST = 10  # of following one body, in nodes

MOVING = "position", "position:x", "position:y", "global_position", "rotation", "rotation_degrees", PROGRESS, RATIO
RENAMED = {"offset": PROGRESS, "unit_offset": RATIO}  # of a PathFollow2D, since Godot 3

Ending = Literal["turn_back", "loop", "restart"]


class Track(NamedTuple):
    property: str
    times: NDArray[np.float64]  # in seconds of play
    values: NDArray[Any]
    length: float
    loop_mode: int
    is_started: bool  # by autoplay; otherwise only a script could start it

    def at(self, times: NDArray[np.float64]) -> Any:
        if self.loop_mode == LOOP:
            times = np.where(times > self.length, times % self.length, times)
        elif self.loop_mode == PING_PONG:
            times = self.length - abs(times % (2 * self.length) - self.length)
        return np.interp(times, self.times, self.values)


class Route(NamedTuple):
    """In tiles."""

    offsets: Vectors  # from where the body rests
    ending: Ending
    speed: float | None


def _animations(player: Node) -> dict[str, Any]:
    """References, by name. Godot 3 keeps them in the player, and Godot 4 in libraries."""
    found = {key.removeprefix("anims/"): it for key, it in player.values.items() if key.startswith("anims/")}
    libraries = {
        key.removeprefix("libraries/"): it for key, it in player.values.items() if key.startswith("libraries/")
    }
    for prefix, reference in (player.nested(player.values.get("libraries")).values | libraries).items():
        if library := player.file.project.resource(reference):
            animations = library.nested(library.values.get("_data")).values
            found |= {f"{prefix}/{name}" if prefix else name: it for name, it in animations.items()}
    return found


def _keys(track: Resource, length: float, wraps: bool) -> tuple[NDArray[np.float64], NDArray[Any]] | None:
    """Easing changes when a body gets somewhere, but not where it goes, so keys are joined by straight lines."""
    times = track.array("times").astype(float)
    stored = track.items("values") or track.array("points")[::BEZIER_KEY_LENGTH].tolist()
    track.file.project.spend(len(stored) // 32)
    values = np.array([complex(*it) if type(it) is tuple and len(it) == 2 else it for it in stored if _is_numeric(it)])
    if len(values) != len(times) or not (abs(np.append(values, times)) <= LARGEST_NUMBER).all():
        return None
    is_seen = times <= length + TOLERANCE
    is_seen[:1] &= len(times) < 2 or times[1] - times[0] > INSTANT
    if not len(times := times[is_seen]):
        return None
    values = values[is_seen]
    if wraps and times[-1] - times[0] < length - INSTANT:
        return np.r_[times[-1] - length, times, times[0] + length], np.r_[values[-1], values, values[0]]
    return times, values


def _is_numeric(value: Any) -> bool:
    return isinstance(value, int | float) or (type(value) is tuple and len(value) == 2)


def _simplified(line: Vectors) -> Vectors:
    simple = shapely.simplify(shapely.linestrings(as_points(line)), PRECISION, preserve_topology=False)
    return shapely.get_coordinates(simple).view(complex).ravel()


def _shaped(line: Vectors, if_open: Ending) -> tuple[Vectors, Ending]:
    """One round that retraces its steps is a trip there and back."""
    if abs(line[-1] - line[0]) > PRECISION:
        return _simplified(line), if_open
    distances = distances_along(line)
    half = np.append(distances[distances < distances[-1] / 2], distances[-1] / 2)
    there, back = np.interp(half, distances, line), np.interp(distances[-1] - half, distances, line)
    if abs(there - back).max() <= 2 * PRECISION:
        return _simplified(there), "turn_back"
    far = line[abs(line - line[0]).argmax()]
    other = line[abs(line - far).argmax()]
    if abs(((line - far) / (other - far)).imag).max() * abs(other - far) <= PRECISION:  # it began midway
        return np.array([other, far]), "turn_back"
    return _simplified(line)[:-1], "loop"


class Animations:
    """What each of a scene's AnimationPlayers plays."""

    def __init__(self, nodes: list[Node], poses: Poses) -> None:
        self._poses = poses
        self._tracks: dict[Node, list[Track]] = defaultdict(list)
        self.switched: set[Node] = set()  # nodes that are turned on and off, or that jump from place to place
        self.unread: list[InputError] = []
        for player in nodes:
            if player.kind == "AnimationPlayer" and player.flag("active", player.flag("playback_active", True)):
                try:
                    self._add(player)
                except InputError as error:
                    player.file.project.spend(0)  # a limit that was passed still stops us
                    self.unread += [error] * bool(player.text("autoplay"))

    def _add(self, player: Node) -> None:
        """Without autoplay, it is taken to play its first looping animation that moves something."""
        animations, started = _animations(player), player.text("autoplay")
        if player.number("speed_scale", player.number("playback_speed", 1)) == 0:
            return
        for name in [started] if started else animations:
            animation = player.file.project.resource(animations.get(name))
            if animation and (tracks := list(self._tracks_of(player, animation, bool(started)))):
                for node, track in tracks:
                    self._tracks[node].append(track)
                return

    def _tracks_of(self, player: Node, animation: Resource, is_started: bool) -> Iterator[tuple[Node, Track]]:
        mode, length = animation.integer("loop_mode", animation.integer("loop")), animation.number("length", 1)
        root = player.find(player.text("root_node") or "..")
        speed = max(abs(player.number("speed_scale", player.number("playback_speed", 1))), TOLERANCE)
        if root is None or length < TOLERANCE or not (is_started or mode):
            return
        player.file.project.spend(len(animation.values) // 64)
        for prefix in (key.removesuffix("path") for key in animation.values if key.endswith("/path")):
            path, _, name = animation.text(f"{prefix}path").partition(":")
            name = RENAMED.get(name, name)
            if name not in (*MOVING, "disabled") or not animation.flag(f"{prefix}enabled", True):
                continue
            stored, node = animation.nested(animation.values.get(f"{prefix}keys")), root.find(path)
            keys = _keys(stored, length, mode == LOOP and animation.flag(f"{prefix}loop_wrap", True))
            if node is None or keys is None or (name in (PROGRESS, RATIO) and node.kind != "PathFollow2D"):
                continue
            times, values = keys
            if name == "disabled" or stored.integer("update") == 1 or not animation.integer(f"{prefix}interp", 1):
                self.switched |= {node} if is_started and (values != values[0]).any() else set()
                continue
            values = values if name.endswith("position") else values.real
            if name == "rotation_degrees":
                name, values = "rotation", np.radians(values)
            yield node, Track(name, times / speed, values, length / speed, mode, is_started)

    def tracks_moving(self, node: Node) -> dict[Node, list[Track]]:
        """A script usually moves a PathFollow2D that no animation does. It goes the whole way, at a speed unknown."""
        movers = self._poses.movers_of(node)
        if found := {it: self._tracks[it] for it in movers if it in self._tracks and it.parent}:
            return found
        whole_way = Track(RATIO, np.array([0.0, 1.0]), np.array([0.0, 1.0]), np.inf, ONCE, False)
        return {
            it: [whole_way] for it in movers if it.kind == "PathFollow2D" and it.parent and len(curve_of(it.parent))
        }

    def route(self, node: Node, to_tiles: Transform) -> tuple[Route | None, list[str]]:
        """With whatever there is to say of how it differs from the game's."""
        if not (moving := self.tracks_moving(node)):
            return None, []
        tracks = [it for own in moving.values() for it in own]
        node.file.project.spend(COST * len(tracks))
        longest = max(tracks, key=lambda it: it.length)
        is_timed = longest.length < np.inf
        length = longest.length if is_timed else 1
        times = np.unique(np.concatenate([np.linspace(0, length, SAMPLES), *(it.times for it in tracks)]))
        times = times[(times >= 0) & (times <= length)]
        changes = {mover: {it.property: it.at(times) for it in own} for mover, own in moving.items()}
        pose = self._poses.animated(node, changes)
        line = to_tiles.turned(pose.origin - self._poses.at_rest(node).origin) + np.zeros(len(times))
        remarks = ["turns in the game, and is played without turning"] * bool(np.ptp(np.angle(pose.x)) > PRECISION)
        if not LEAST_TRAVEL <= abs(line - line[0]).max() <= LARGEST_NUMBER:
            return None, remarks
        if is_timed and not longest.is_started:
            remarks.append("moves only once a script starts its animation, and is played as always moving")
        elif is_timed and longest.loop_mode == ONCE:
            remarks.append("moves only once in the game, and is played as going back and forth")
        offsets, ending = _shaped(line, "restart" if longest.loop_mode == LOOP else "turn_back")
        return Route(offsets, ending, float(distances_along(line)[-1] / length) if is_timed else None), remarks
