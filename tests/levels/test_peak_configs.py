from dataclasses import replace

import pytest

from engines.registry import GAMES
from levels.errors import InputError
from levels.legend import Role
from levels.level import MovingPlatform
from levels.level_file import open_level, open_levels
from levels.saving import editable, save_level
from tests.levels.peak_files import GAME_CONFIG, OTHER_SECTIONS, ROOM, write, write_games


def settings_of(file, *names):
    settings = file.level().settings
    return pytest.approx([float(getattr(settings, name)) for name in names], rel=0.002)


def test_one_config_holds_three_games_in_three_layers(tmp_path):
    config = write_games(tmp_path, GAME_CONFIG + OTHER_SECTIONS)
    meadow, cellar, foundry, dune = files = open_levels(config, GAMES)
    assert [file.rulebook.name for file in files] == ["mario", "mario", "megaman", "sonic"]
    assert settings_of(meadow, "time_limit", "walk_speed", "run_speed", "body_width") == [45, 6.25, 15, 1]
    assert settings_of(cellar, "time_limit", "walk_speed", "run_speed") == [300, 6.25, 10]
    assert settings_of(foundry, "health", "acceleration", "skid", "enemy_shot_speed", "walk_speed") == [
        12,
        100,
        100,
        10,
        7.5,
    ]
    assert settings_of(dune, "gravity", "fall_gravity", "air_control") == [68.75, 2000 / 2200, 2]
    assert settings_of(dune, "jump_height", "spring_height") == [3.3, 3.3]
    assert meadow.notes == foundry.notes == dune.notes == ()
    assert editable(meadow.project) is None


def test_a_game_picks_its_levels(tmp_path):
    config = write_games(tmp_path, GAME_CONFIG + OTHER_SECTIONS)
    assert [file.path.name for file in open_levels(config, GAMES, "Sonic")] == ["dune.txt"]
    assert len(open_levels(tmp_path, GAMES, "platformer")) == 2
    with pytest.raises(InputError, match="no meatboy level is listed"):
        open_levels(config, GAMES, "meatboy")


def test_an_entry_places_the_spawn_and_adds_to_the_sidecars_parts(tmp_path):
    write_games(tmp_path)
    path = write(tmp_path, {"levels/platformer/cellar.yaml": "dynamics: {moving_platforms: [{}]}"}).with_suffix(".txt")
    file = open_level(path, GAMES)
    level = file.level()
    assert (level.cells(Role.SPAWN), level.cells(Role.PICKUP)) == ([(3, 1)], [(5, 2)])
    assert [platform.start for platform in level.platforms] == [(0, 0), (4, 1)]
    save_level(file, replace(file.draft, platforms=(MovingPlatform(start=(1, 0), end=(2, 0)),)), path)
    assert [platform.start for platform in open_level(path, GAMES).level().platforms] == [(1, 0), (4, 1)]
    assert (tmp_path / "game_config.yaml").read_text() == GAME_CONFIG


def test_a_copy_takes_along_all_that_the_config_gave(tmp_path):
    file = open_levels(write_games(tmp_path / "games"), GAMES)[1]
    copy = save_level(file, file.draft, tmp_path / "copy.txt")
    assert file.level().fingerprint == copy.level().fingerprint == open_level(copy.path, GAMES).level().fingerprint


def test_a_level_finds_only_a_config_that_lists_it(tmp_path):
    write_games(tmp_path)
    assert open_level(tmp_path / "levels/platformer/attic.txt", GAMES).level().settings.run_speed == 15
    stray = write(tmp_path, {"levels/platformer/old/attic.txt": ROOM})
    assert open_level(stray, GAMES, "mario", "peak").level().settings.run_speed == 12.5
    assert open_level(tmp_path / "levels/platformer/attic.txt", GAMES, "mario", "playprobe").config is None


@pytest.mark.parametrize("config", ["broken: [", "levels: [a.txt]", "levels: [{path: a.txt}]"])
def test_another_games_config_leaves_our_levels_alone(tmp_path, config):
    path = write(tmp_path, {"a.txt": ROOM, "game_config.yaml": config})
    assert open_level(path, GAMES, "mario").dialect.name == "playprobe"


def test_a_project_of_ours_goes_over_the_config(tmp_path):
    write_games(tmp_path)
    write(tmp_path, {"playprobe.yaml": "physics: {walk_speed: 3}\npersonas: [novice]\n"})
    file = open_level(tmp_path / "levels/platformer/meadow.txt", GAMES)
    assert (settings_of(file, "walk_speed", "run_speed"), file.project.options.personas) == ([3, 15], ("novice",))


def test_paths_are_looked_up_as_peak_does(tmp_path):
    listed = ["beside.txt", "meatboy\\\\under.txt", "gone/bare.txt", "code/games/levels/rooted.txt"]
    found = ["beside.txt", "levels/meatboy/under.txt", "levels/bare.txt", "levels/rooted.txt"]
    folder = tmp_path / "code/games"
    config = write(folder, {"meatboy_config.yaml": f"levels: {listed}"} | dict.fromkeys(found, ROOM))
    assert [file.path for file in open_levels(config, GAMES)] == [folder / name for name in found]
    (folder / "beside.txt").unlink()
    with pytest.raises(InputError, match=r"yaml:1:10: the level 'levels/beside.txt' does not exist"):
        open_levels(config, GAMES)


def test_meatboys_config(tmp_path):
    text = (
        "physics: {gravity: 1060.0}\njump: {jump_vel: 580, max_jumps: 2}\nmovement: {walk_accel: 9600}\nlevels: [a.txt]"
    )
    (file,) = open_levels(write(tmp_path, {"meatboy_config.yaml": text, "levels/a.txt": ROOM}), GAMES)
    assert settings_of(file, "jump_height", "wall_jump_height", "gravity", "walk_effort") == [4.809, 4.809, 33.125, 1]
    assert ["2:23: 'jump.max_jumps' is not" in file.notes[0], "walk_effort at 2" in file.notes[1]] == [True, True]


def test_bombermans_config_gives_each_entry_its_own_settings(tmp_path):
    text = """\
bomb: {fuse_frames: 240, danger_lookahead: 9}
enemies: {E: {name: Puff, speed: 48, passes_bricks: false, chase: 0.0}, k: {chase: 1}}
scoring: {brick: 1}
levels:
  - a.txt
  - &hard {file: a.txt, range: 3, fuse: 60, enemy_speed: 0.5, requires_clear: false}
  - {<<: *hard, range: 2}
disabled_levels: [missing.txt]
"""
    files = open_levels(write(tmp_path, {"bomberman_config.yaml": text, "levels/a.txt": ROOM}), GAMES)
    names = "fuse_time", "blast_range", "enemy_pace", "gated_exit"
    assert [settings_of(file, *names) for file in files] == [[4, 1, 1, 1], [1, 3, 0.5, 0], [1, 2, 0.5, 0]]
    (note,) = files[0].notes
    assert "'enemies.k.chase' is not simulated" in note


@pytest.mark.parametrize(("lives", "count"), [("", 1), ("player: {lives: 1}", 0)])
def test_lives_are_named_unless_the_level_has_one(tmp_path, lives, count):
    config = write_games(
        tmp_path, f"defaults: {{player: {{lives: 3}}}}\nlevels:\n  A:\n    file: sonic/dune.txt\n    {lives}"
    )
    assert len(open_levels(config, GAMES)[0].notes) == count


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("levels:\n  A: {time_limit: 3}", "2:3: 'file' is missing"),
        ("levels: dune.txt", "1:1: 'levels' must list levels"),
        ("- a", "1:1: the file must hold"),
        ("levels:\n  A: {file: sonic/dune.txt, time_limit: soon}", "2:29: 'time_limit' must be a number"),
        ("levels:\n  A: {file: sonic/dune.txt, spawn: [1, 2]}", "2:29: .* must hold"),
    ],
)
def test_a_fault_gets_its_place(tmp_path, text, words):
    with pytest.raises(InputError, match=f"game_config.yaml:{words}"):
        open_levels(write_games(tmp_path, text), GAMES)
