import random

import numpy as np
import pytest
from PIL import Image

from levels.maps.reading import read_map
from tests.levels.godot.scenes import (
    BOX,
    FLOOR,
    ROOT,
    SCRIPT,
    body,
    ext,
    extent,
    layer,
    level_with,
    node,
    shapes,
    sub,
    tile_set,
    vector,
    write,
)

PICTURE = ext("picture", "picture.png", "Texture2D")
SCRIPTED = {"script": 'ExtResource("script")'}


def sprite(path, **values):
    return node(path, "Sprite2D", texture='ExtResource("picture")', **values)


@pytest.mark.parametrize(
    ("version", "kind", "values", "box"),
    [
        (3, "RectangleShape2D", {}, [-10, -10, 10, 10]),
        (2, "RectangleShape2D", {"extents": vector(8, 4)}, [-8, -4, 8, 4]),
        (3, "CircleShape2D", {"radius": 6}, [-6, -6, 6, 6]),
        (3, "CapsuleShape2D", {"radius": 4, "height": 24}, [-4, -12, 4, 12]),
        (2, "CapsuleShape2D", {"radius": 4, "height": 24}, [-4, -16, 4, 16]),
        (3, "SegmentShape2D", {"b": vector(32, 8)}, [0, 0, 32, 8]),
        (3, "ConvexPolygonShape2D", {"points": "PackedVector2Array(0, 0, 8, 0, 0, -4)"}, [0, -4, 8, 0]),
    ],
)
def test_shapes(tmp_path, version, kind, values, box):
    parts = sub("own", kind, **values), ROOT, body("Wall", "StaticBody2D", shape="own")
    level = read_map(write(tmp_path / "a.tscn", *parts, version=version))
    (wall,) = shapes(level)
    assert extent(wall.outline * level.tile_pixels) == box
    assert wall.thing.collides and wall.is_closed == (kind != "SegmentShape2D")


def test_polygons_that_are_disabled_hollow_or_one_way(tmp_path):
    def polygon(name, **values):
        return node(f"Wall/{name}", "CollisionPolygon2D", polygon="PackedVector2Array(0, 0, 16, 0, 0, 16)", **values)

    level = level_with(
        tmp_path,
        node("Wall", "StaticBody2D"),
        polygon("Off", disabled="true"),
        polygon("Hollow", build_mode=1),
        polygon("Ledge", one_way_collision="true"),
        polygon("Gate", one_way_collision="true", rotation=1.57),
    )
    assert [(len(it.points), it.is_one_way) for it in shapes(level)[0].colliders] == [(2, False)] * 3 + [(3, True)]
    assert "does not face up" in level.remarks[0]


@pytest.mark.parametrize("seed", range(10))
def test_transforms_multiply_until_a_plain_node(tmp_path, seed):
    rng, matrix, parts, path = random.Random(seed), np.eye(3), [], "N"
    for _ in range(6):
        x, y, angle, wide, tall = (rng.uniform(-2, 2) for _ in range(5))
        if rng.random() < 0.2:
            parts.append(node(path, "Node"))
            matrix = np.eye(3)
        else:
            parts.append(node(path, "Node2D", position=vector(9 * x, 9 * y), rotation=angle, scale=vector(wide, tall)))
            cos, sin = np.cos(angle), np.sin(angle)
            matrix = matrix @ [[cos * wide, -sin * tall, 9 * x], [sin * wide, cos * tall, 9 * y], [0, 0, 1]]
        path += "/N"
    (found,) = shapes(level_with(tmp_path, *parts, body(path, "Area2D", 8, 8)))
    corners = np.array([(0, 0, 1), (16, 0, 1), (16, 16, 1), (0, 16, 1)]) @ matrix.T
    assert found.outline == pytest.approx(corners[:, :2] / 16, abs=1e-5)


def test_an_instance_is_one_thing_with_its_overrides(tmp_path):
    write(tmp_path / "hurt_box.tscn", node("/Hurt", "Area2D"))
    write(
        tmp_path / "enemy.tscn",
        BOX,
        SCRIPT,
        ext("hurt", "hurt_box.tscn"),
        node("/Enemy", "Node2D", header='groups=["foes"]', z_as_relative="false", **SCRIPTED, speed=10, lives=1),
        node("Hurt", instance="hurt"),
        node("Hurt/Shape", "CollisionShape2D", shape='SubResource("box")'),
        body("PlayerDetector", "Area2D", 100),
    )
    write(tmp_path / "slime.tscn", ext("base", "enemy.tscn"), node("/Slime", instance="base", lives=3))
    level = level_with(
        tmp_path,
        ext("slime", "slime.tscn"),
        node("Enemies", "Node"),
        node("Enemies/Boss12", more={"metadata/to": vector(1, 2)}, instance="slime", position=vector(40, 72), speed=25),
        node("Enemies/Boss12/Hurt/Shape", scale=vector(3, 1)),
        node("Enemies/Boss12/Vanished", position=vector(1, 1)),
        node("Enemies/Slime2", instance="slime", position=vector(88, 72)),
    )
    boss, plain = shapes(level)
    assert boss.thing.names == ("slime", "Boss", "enemy", "brain", "foes")
    assert (boss.thing.hints, boss.thing.collides) == (("area", "hurt_box"), False)
    assert (boss.properties, plain.properties) == ({"speed": 25, "lives": 3, "to": [1, 2]}, {"speed": 10, "lives": 3})
    assert (extent(boss.outline), extent(plain.outline)) == ([1, 4, 4, 5], [5, 4, 6, 5])
    assert [it.name for it in level.layers] == ["Ground", "Enemies"]


def test_what_is_a_thing(tmp_path):
    write(tmp_path / "coin.tscn", BOX, PICTURE, body("/Coin", "Area2D"), sprite("Art"))
    write(tmp_path / "row.tscn", ext("coin", "coin.tscn"), ROOT, node("A", instance="coin"), node("B", instance="coin"))
    write(tmp_path / "room.tscn", tile_set(), ROOT, FLOOR)
    level = level_with(
        tmp_path,
        *(ext(it, f"{it}.tscn") for it in ("coin", "row", "room")),
        node("Row", instance="row"),
        node("Room", instance="room"),
        body("Spring", "StaticBody2D"),
        body("Spring/Trigger", "Area2D", 0, -8),
        body("Spring/Lava", "Area2D", 200),
        node("Spring/Prize", instance="coin"),
        node("Exit", "Node2D"),
        body("Exit/Area2D", "Area2D"),
        node("Start", "Marker2D", position=vector(24, 8)),
        body("Knight", "CharacterBody2D", **SCRIPTED),
        node("Knight/Camera", "Camera2D"),
        body("Knight/Sword", "Area2D", 50),
        body("Bat", "CharacterBody2D", **SCRIPTED),
        body("Ledge", "CharacterBody2D"),
        body("Crate", "RigidBody2D"),
        body("EnemyFence", "StaticBody2D", collision_layer=2),
        node("UI", "CanvasLayer"),
        node("UI/Icon", instance="coin"),
    )
    assert sorted((it.thing.class_name, it.thing.hints, it.thing.collides) for it in shapes(level)) == [
        ("Bat", ("character",), None),
        ("Crate", ("rigid body",), None),
        ("EnemyFence", ("static body",), False),
        ("Exit", ("area",), False),
        ("Knight", ("character", "player"), None),
        ("Lava", ("area",), False),
        ("Ledge", ("static body",), True),
        ("Spring", ("static body", "Trigger"), True),
        ("Start", ("marker",), False),
        *[("coin", ("area",), False)] * 3,
    ]
    assert "Room/Ground" in [it.name for it in level.layers]


def test_bounds_hold_what_matters_and_nothing_parked_or_endless(tmp_path):
    edge = sub("edge", "WorldBoundaryShape2D")
    assert level_with(tmp_path).bounds == (-2, 1, 32, 7)
    far = body("Pit", "Area2D", 0, 160, "edge"), body("Pooled", "Area2D", -9000), layer([(500, 0, 0, 1)], "Sky")
    level = level_with(tmp_path, edge, *far)
    assert level.bounds == (-2, 1, 32, 7)
    assert extent(shapes(level)[0].outline) == [-2, 10, 32, 11]
    level = level_with(tmp_path, edge, body("Floor", "StaticBody2D", 0, 160, "edge"), body("Flag", "Area2D", 1608, 152))
    assert level.bounds == (-2, 1, 103, 12)
    assert extent(shapes(level)[0].colliders[0].points) == [-2, 10, 103, 12]


def test_without_tiles_the_player_gives_the_scale(tmp_path):
    parts = BOX, ROOT, body("Floor", "StaticBody2D"), body("Player", "CharacterBody2D", scale=vector(2, 3.5))
    assert read_map(write(tmp_path / "a.tscn", *parts)).tile_pixels == (64, 64)


@pytest.mark.parametrize(
    ("drawn", "box", "corner", "across"),
    [
        (sprite("Art"), (0, 0, 64, 32), [-2, -1], (4, 0)),
        (sprite("Art", hframes=4, vframes=2, frame=6, centered="false"), (32, 16, 48, 32), [0, 0], (1, 0)),
        (
            sprite("Art", region_enabled="true", region_rect="Rect2(8, 0, 16, 16)", flip_h="true", offset=vector(8, 8)),
            (8, 0, 24, 16),
            [1, 0],
            (-1, 0),
        ),
        (
            node("Art", "AnimatedSprite2D", sprite_frames='SubResource("frames")', autoplay='"run"'),
            (16, 0, 32, 32),
            [-0.5, -1],
            (1, 0),
        ),
    ],
)
def test_sprites(tmp_path, drawn, box, corner, across):
    Image.new("RGB", (64, 32)).save(tmp_path / "picture.png")
    frames = '[{"name": &"idle", "frames": []}, {"name": &"run", "frames": [{"texture": SubResource("part")}]}]'
    part = sub("part", "AtlasTexture", atlas='ExtResource("picture")', region="Rect2(16, 0, 16, 32)")
    level = level_with(
        tmp_path,
        PICTURE,
        part,
        sub("frames", "SpriteFrames", animations=frames),
        drawn,
        sprite("Unseen", visible="false"),
    )
    (found,) = level.layers[-1].scenery
    assert (found.art[:2], found.corners.tolist(), found.across) == ((tmp_path / "picture.png", box), [corner], across)


def test_a_backdrop_repeats_behind_the_level_and_missing_art_does_not_matter(tmp_path):
    parts = (
        PICTURE,
        node("Back", "ParallaxBackground"),
        node("Back/Hills", "ParallaxLayer", motion_mirroring=vector(64, 0)),
    )
    assert [it.name for it in level_with(tmp_path, *parts, sprite("Back/Hills/Art")).layers] == ["Ground"]
    (tmp_path / "picture.svg").write_text('<svg stroke-width="9" viewBox="0 0 64 32"/>')
    level = level_with(tmp_path, parts[0].replace(".png", ".svg"), *parts[1:], sprite("Back/Hills/Art"))
    back, columns = level.layers[0], level.layers[0].scenery[0].corners[:, 0]
    assert (back.kind, back.has_parallax, set(np.diff(columns))) == ("art", True, {4})
    assert columns[0] <= level.bounds.left and columns[-1] + 4 >= level.bounds.right


def animation(path, keys, length, mode, owner="Lift/Mover", **values):
    times, stored = ", ".join(map(str, keys)), ", ".join(map(str, keys.values()))
    track = {
        "tracks/0/path": f'NodePath("{path}")',
        "tracks/0/keys": f'{{"times": PackedFloat32Array({times}), "values": [{stored}]}}',
    }
    return (
        sub("move", "Animation", track, length=length, loop_mode=mode)
        + sub("library", "AnimationLibrary", _data='{&"move": SubResource("move")}')
        + node(owner, "AnimationPlayer", {"libraries/": 'SubResource("library")'}, **{"autoplay": '&"move"'} | values)
    )


HERE, RIGHT, ABOVE = vector(8, 8), vector(72, 8), vector(72, -40)


@pytest.mark.parametrize(
    ("played", "offsets", "ending", "speed", "remark"),
    [
        (animation(".:position", {0: HERE, 2: RIGHT}, 2, 2), [(4, 0)], "turn_back", 2, ""),
        (animation(".:position", {0: HERE, 2: RIGHT}, 2, 2, speed_scale=2), [(4, 0)], "turn_back", 4, ""),
        (animation(".:position", {0: HERE, 2: RIGHT}, 2, 1), [(4, 0)], "restart", 2, ""),
        (animation(".:position", {0: HERE, 2: RIGHT}, 8, 1), [(4, 0)], "turn_back", 1, ""),
        (animation(".:position", {0: HERE, 1: RIGHT, 2: ABOVE}, 3, 1), [(4, 0), (4, -3)], "loop", 4, ""),
        (animation(".:position", {0: HERE, 1: RIGHT, 2: ABOVE, 3: RIGHT}, 7, 1), [(4, 0), (4, -3)], "turn_back", 2, ""),
        (animation(".:position", {0: ABOVE, 0.001: HERE, 2: RIGHT, 4: HERE}, 4, 1), [(4, 0)], "turn_back", 2, ""),
        (animation(".:position:y", {0: 8, 2: -24}, 2, 2), [(0, -2)], "turn_back", 1, ""),
        (animation(".:position", {0: HERE, 2: RIGHT}, 2, 0), [(4, 0)], "turn_back", 2, "only once in the game"),
        (animation(".:position", {0: HERE, 2: RIGHT}, 2, 2, autoplay='""'), [(4, 0)], "turn_back", 2, "a script"),
    ],
)
def test_an_animation_moves_a_platform(tmp_path, played, offsets, ending, speed, remark):
    level = level_with(tmp_path, body("Lift", "AnimatableBody2D", 8, 100), played)
    (lift,) = shapes(level)
    assert lift.travel.offsets == pytest.approx(np.array([(0, 0), *offsets]), abs=0.02)
    assert lift.travel[1:] == (ending, pytest.approx(speed, rel=0.01))
    assert extent(lift.outline)[:2] == [0, 0]
    assert [remark in it for it in level.remarks] == [True] * bool(remark)


def test_bobbing_and_moving_art_are_not_travel_and_blinking_is_remarked_on(tmp_path):
    lift = body("Lift", "AnimatableBody2D", 8, 8) + node("Lift/Art", "Sprite2D")
    for played in (animation(".:position:y", {0: 8, 1: 6}, 1, 2), animation("Art:position", {0: HERE, 1: RIGHT}, 1, 2)):
        assert shapes(level_with(tmp_path, lift, played))[0].travel is None
    level = level_with(tmp_path, lift, animation("Shape:disabled", {0: "true", 1: "false"}, 2, 1))
    assert "'Lift' comes and goes" in level.remarks[0]


@pytest.mark.parametrize("rider", ["child", "remote", "tiles"])
@pytest.mark.parametrize("is_animated", [True, False])
def test_a_path_moves_a_platform(tmp_path, rider, is_animated):
    curve = sub("curve", "Curve2D", _data='{"points": PackedVector2Array(0,0,0,0,0,0, 0,0,0,0,32,0, 0,0,0,0,32,-16)}')
    path = node("Way", "Path2D", curve='SubResource("curve")', position=HERE, scale=vector(2, 2))
    riders = {
        "child": body("Way/Follow/Lift", "AnimatableBody2D"),
        "remote": body("Lift", "AnimatableBody2D", 300, scale=vector(2, 2))
        + node("Way/Follow/Remote", "RemoteTransform2D", remote_path='NodePath("../../../Lift")'),
        "tiles": layer([(0, 0)], "Way/Follow/Lift", position=vector(-8, -8)),
    }
    played = animation("Follow:progress_ratio", {0: 0, 3: 1}, 3, 2, "Way/Mover") * is_animated
    (lift,) = shapes(
        level_with(tmp_path, curve, path, node("Way/Follow", "PathFollow2D", rotates="false"), riders[rider], played)
    )
    assert (lift.thing.class_name, lift.thing.collides, extent(lift.outline)) == ("Lift", True, [-0.5, -0.5, 1.5, 1.5])
    assert lift.travel.offsets == pytest.approx(np.array([(0, 0), (4, 0), (4, -2)]), abs=0.02)
    assert lift.travel[1:] == ("turn_back", pytest.approx(2, rel=0.01) if is_animated else None)


def test_plain_colours_are_art_too(tmp_path):
    level = level_with(
        tmp_path,
        node("Water", "ColorRect", offset_left=16, offset_right=48, offset_bottom=8, modulate="Color(1, 1, 1, 0.5)"),
        node("Hill", "Polygon2D", polygon="PackedVector2Array(0, 0, 16, 0, 0, 32)", color="Color(0, 1, 0, 1)"),
    )
    water, hill = level.layers[-1].scenery
    assert (water.corners.tolist(), water.across, water.down, water.opacity) == ([[1, 0]], (2, 0), (0, 0.5), 0.5)
    assert (hill.art.image[:2], hill.art.image.rgba[:4], hill.art.image.rgba[-1]) == ((16, 32), b"\0\xff\0\xff", 0)
