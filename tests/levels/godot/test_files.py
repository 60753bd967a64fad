import json
import random

import numpy as np
import pytest

from levels.errors import InputError
from levels.maps.godot import resources, syntax
from levels.maps.godot.syntax import Reference, parse
from levels.maps.reading import levels_of, read_map
from tests.levels.godot.scenes import (
    BOX,
    FLOOR,
    ROOT,
    SCRIPT,
    body,
    cells,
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

PLAYER = body("Player", "CharacterBody2D", 8, 72)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-1.5e+02", -150),
        ('&"a \\"b\\"\n[node]\\u00e9"', 'a "b"\n[node]é'),
        ("Vector2( 1, -inf )", (1, -np.inf)),
        ('NodePath("../A:b")', "../A:b"),
        ('Array[ExtResource("1")]([1, null, ])', [1, None]),
        ('Dictionary[String, int]({\n&"a": 1, ; why\n2: [  ]})', {"a": 1, "2": []}),
        ('PackedStringArray("a)", "b")', ["a)", "b"]),
        ("PoolIntArray(  )", []),
        ("PackedInt32Array(-2147483648, 7)", [-2147483648, 7]),
        ('PackedByteArray("AAH/")', [0, 1, 255]),
        ("PackedByteArray(0, 1, 255)", [0, 1, 255]),
        ('Object(InputEventKey,"device":-1,"script":null)', ["InputEventKey", "device", -1, "script", None]),
        ("SubResource( 4 )", Reference(None, "sub_resource", "4")),
    ],
)
def test_values(text, value):
    _, section = parse(f'[node name="A" groups=[\n"g",\n]]\n0:0/0/key = {text}\n"a b" = true', None)
    found = section.values["0:0/0/key"]
    assert (found.tolist() if isinstance(found, np.ndarray) else found) == value
    assert section.header == {"name": "A", "groups": ["g"]} and section.values["a b"] is True


@pytest.mark.parametrize("seed", range(20))
def test_whatever_json_can_write_reads_back(seed):
    rng = random.Random(seed)

    def text():
        return "".join(rng.choices('a é"\\\n;[]=(),:', k=rng.randrange(8)))

    def value(depth):
        plain = [text(), rng.randint(-(10**9), 10**9), rng.gauss(0, 1) * 10 ** rng.randint(-9, 20), True, None]
        items = [value(depth - 1) for _ in range(rng.randrange(4) if depth else 0)]
        return rng.choice([rng.choice(plain), items, {text(): it for it in items}])

    original = [value(4) for _ in range(5)]
    assert parse(f"a = {json.dumps(original, indent=rng.choice([None, 0]))}", None)[0].values == {"a": original}


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("a = Vector2(1)", "Vector2 is damaged"),
        ("a = PackedInt32Array(1, x)", "PackedInt32Array is damaged"),
        ('a = PackedByteArray("A?")', "PackedByteArray is damaged"),
        ('a = "open', "cut short"),
        ("<<<<<<< HEAD\na = 1\n=======", "merge conflict"),
        ("a = " + "[" * 10_000, "nested over 64 deep"),
    ],
)
def test_damage_is_named_with_its_line(tmp_path, text, problem):
    with pytest.raises(InputError, match=problem) as caught:
        read_map(write(tmp_path / "a.tscn", '[node name="A" type="Node"]\n', text))
    assert caught.value.line == 4


def test_limits_on_size(tmp_path, monkeypatch):
    path = write(tmp_path / "a.tscn", node("/A", "Node", a=str([0] * 200)))
    monkeypatch.setattr(syntax, "MOST_VALUES", 100)
    with pytest.raises(InputError, match="over 100 values"):
        read_map(path)
    monkeypatch.setattr(resources, "MOST_BYTES", 100)
    with pytest.raises(InputError, match="larger than"):
        read_map(path)


def test_limits_on_nesting_and_on_instances_that_double(tmp_path, monkeypatch):
    deep = (node("/".join(["N"] * depth), "Node2D") for depth in range(1, 120))
    with pytest.raises(InputError, match="nested over 100 deep"):
        read_map(write(tmp_path / "deep.tscn", ROOT, *deep))
    write(tmp_path / "0.tscn", ROOT)
    for it in range(1, 41):
        twins = node("A", instance="inner"), node("B", instance="inner")
        write(tmp_path / f"{it}.tscn", ext("inner", f"{it - 1}.tscn"), ROOT, *twins)
    with pytest.raises(InputError, match="instanced over 32 deep"):
        read_map(tmp_path / "40.tscn")
    monkeypatch.setattr(resources, "MOST_PARTS", 5000)
    with pytest.raises(InputError, match=r"30\.tscn: .* over 5,000 nodes"):
        read_map(tmp_path / "30.tscn")


def test_a_cycle_is_named(tmp_path):
    write(tmp_path / "a.tscn", ext("other", "b.tscn"), ROOT, node("B", instance="other"))
    write(tmp_path / "b.tscn", ext("other", "a.tscn"), node("/B", instance="other"))
    with pytest.raises(InputError, match=r"cycle \(a.tscn > b.tscn > a.tscn\)"):
        read_map(tmp_path / "a.tscn")
    own = ext("own", "c.tscn") + sub(
        "scenes", "TileSetScenesCollectionSource", {"scenes/1/scene": 'ExtResource("own")'}
    )
    write(
        tmp_path / "c.tscn",
        own,
        tile_set(more={"sources/1": 'SubResource("scenes")'}),
        ROOT,
        layer([(0, 0, 1, 0, 0, 1)]),
    )
    with pytest.raises(InputError, match="cycle"):
        read_map(tmp_path / "c.tscn")


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("part.tscn", None, "the scene 'res://part.tscn' is missing"),
        ("part.scn", b"RSRC\0\xff", r"binary format.* as a \.tscn file"),
        ("part.ldtk", b"{}", "open that file itself"),
        ("part.tscn", b"[gd_scene format=1]", "before Godot 3"),
    ],
)
def test_a_part_that_cannot_be_read_is_an_error_unless_it_is_interface(tmp_path, name, content, problem):
    if content:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=problem):
        level_with(tmp_path, ext("part", name), node("Part", instance="part"))
    level = level_with(tmp_path, ext("part", name), node("UI", "CanvasLayer"), node("UI/Part", instance="part"))
    assert [it.name for it in level.layers] == ["Ground"]


@pytest.mark.parametrize(
    ("parts", "problem"),
    [
        ([node("/World", "Node3D"), node("Floor", "StaticBody3D")], "3D scene"),
        ([node("/Menu", "Control")], "no tiles or bodies"),
        ([tile_set(more={"tile_shape": 1}), ROOT, FLOOR], "square grid"),
        ([BOX, ROOT, body("A", "Area2D", "nan")], "position of .* is out of range"),
        ([ROOT, body("A", "Area2D")], "'box' is used but never defined"),
    ],
)
def test_scenes_that_cannot_be_played(tmp_path, parts, problem):
    with pytest.raises(InputError, match=problem):
        read_map(write(tmp_path / "a.tscn", *parts))


def test_files_are_found_by_uid_or_in_another_case_and_are_watched(tmp_path):
    (tmp_path / "project.godot").write_text("[rendering]\nenvironment/defaults/default_clear_color=Color(1, 0, 0, 1)")
    (tmp_path / "moved").mkdir()
    (tmp_path / "moved/gem.tscn").write_text('[gd_scene format=3 uid="uid://abc"]\n' + BOX + body("/Gem", "Area2D"))
    (tmp_path / "Shape.tres").write_text('[gd_resource type="CircleShape2D" format=3]\n[resource]\nradius = 8.0')
    level = level_with(
        tmp_path / "levels",
        '[ext_resource type="PackedScene" uid="uid://abc" path="res://gone.tscn" id="gem"]\n',
        ext("round", "shape.tres", "Shape2D"),
        node("Gem", instance="gem"),
        node("Gem/Shape", shape='ExtResource("round")', position=vector(8, 8)),
    )
    assert [(it.thing.class_name, len(it.outline), extent(it.outline)) for it in shapes(level)] == [
        ("gem", 16, [0, 0, 1, 1])
    ]
    assert {it.name for it in level.sources} == {"level.tscn", "gem.tscn", "Shape.tres", "project.godot"}
    assert level.background == "#ff0000"


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    clean = level_with(tmp_path, PLAYER)
    clean.path.write_bytes(b"\xef\xbb\xbf" + clean.path.read_bytes().replace(b"\n", b"\r\n"))
    assert repr(read_map(clean.path)) == repr(clean)


@pytest.mark.parametrize("seed", range(10))
def test_a_damaged_scene_is_read_or_refused(tmp_path, seed):
    rng = random.Random(seed)
    path = level_with(tmp_path, PLAYER, body("Coin", "Area2D", script='ExtResource("script")', rotation=1)).path
    lines = path.read_text().splitlines()
    values = ["0", "-1", "1e300", "nan", '"a"', "[]", "{}", vector(0, 0), vector(1e9, 1), 'SubResource("set")']
    for _ in range(20):
        changed = list(lines)
        for at in rng.sample(range(len(lines)), 2):
            changed[at] = rng.choice(["", rng.choice(lines), f"{lines[at].partition(' = ')[0]} = {rng.choice(values)}"])
        path.write_text("\n".join(changed))
        try:
            level = read_map(path)
        except InputError as error:
            assert error.path and error.remedy
        else:
            assert level.bounds.width > 0 and all(np.isfinite(it.outline).all() for it in shapes(level))


def test_the_levels_of_a_project(tmp_path):
    project = tmp_path / "project.godot"
    project.write_text('config_version=5\n[application]\nrun/main_scene="res://z/game.tscn"')
    ground = tile_set(), BOX, SCRIPT, ROOT, FLOOR
    for name in ("stage10", "stage2", "addons/sample", "ignored/old"):
        write(tmp_path / f"{name}.tscn", *ground, PLAYER)
    (tmp_path / "ignored/.gdignore").touch()
    write(tmp_path / "bare.tscn", *ground)
    write(tmp_path / "title.tscn", *ground)
    write(tmp_path / "lift.tscn", BOX, body("/Lift", "AnimatableBody2D"))
    write(tmp_path / "stale.tscn", "[node")
    write(tmp_path / "frame.tscn", ext("level", "stage2.tscn"), ROOT, node("Level", instance="level"))
    holder = ext("level", "bare.tscn"), BOX, ROOT, node("Level", instance="level"), PLAYER
    write(tmp_path / "z/game.tscn", *holder)
    write(tmp_path / "versus.tscn", *holder, body("Player2", "CharacterBody2D"))
    assert levels_of(project) == [tmp_path / f"{it}.tscn" for it in ("z/game", "stage2", "stage10")]
    assert len(cells(read_map(project))[0].rows) == 30
    write(tmp_path / "z/game.tscn", "[node")
    with pytest.raises(InputError, match=r"game\.tscn"):
        levels_of(project)


def test_a_project_without_levels(tmp_path):
    (tmp_path / "project.godot").touch()
    with pytest.raises(InputError, match="none of this project's scenes"):
        levels_of(tmp_path / "project.godot")
