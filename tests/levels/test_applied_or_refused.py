"""What a designer writes in YAML takes effect, or is refused. What is plainly their own is kept."""

from dataclasses import replace

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from engines.registry import GAMES, env_of
from levels.errors import InputError
from levels.level_file import open_level
from levels.project import Project
from levels.saving import save_level
from levels.typos import notes_on_own_keys
from levels.yaml_file import YamlFile, with_plain_spaces
from tests.levels.test_reading import LEVEL, write

HEAVY = "physics: {jump_height: 3, time_to_apex: 0.15}\n"


def opened(folder, game="mario", text=LEVEL, **files):
    return open_level(write(folder, text, **files), GAMES, game)


@pytest.mark.parametrize("file", ["level", "playprobe"])
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("physic:\n  jump_height: 2\n", "Did you mean 'physics'"),
        ("Physics: {jump_height: 2}\n", "Did you mean 'physics'"),
        ("timeLimit: 5\n", "Did you mean 'time_limit'"),
        ("time-limt: 5\n", "Did you mean 'time_limit'"),
        ("gmae: sonic\n", "Did you mean 'game'"),
        ("physics:\njump_height: 2\n", "Put 'jump_height' under 'physics'"),
        ("physics: {jump_height:2}\n", "'jump_height:2' has no value"),
        ("physics: {jump_height: 4,5}\n", "'5' has no value"),
        ("physics: {jump_height: }\n", "'jump_height' has no value"),
        ("physics: {jump_height}\n", "'jump_height' has no value"),
        ("{time_limit:5}\n", "space after each colon"),
        ("physics:\n\tjump_height: 2\n", "this is a tab"),
    ],
)
def test_a_slip_is_refused(tmp_path, file, text, words):
    with pytest.raises(InputError, match=words) as caught:
        opened(tmp_path, **{file: text})
    assert caught.value.path.name == f"{file}.yaml"


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"level": "platform: [{start: [1, 0], end: [2, 0]}]"}, "Did you mean 'platforms'"),
        ({"level": "platforms: [{start: [1, 0], end: [2, 0], speed: 3,5}]"}, "'5' has no value"),
        ({"level": "personas: [novice]"}, "in the project's playprobe.yaml"),
        ({"level": "dialect: peak\nphysics: {gravty: 900}"}, "Did you mean 'gravity'"),
        ({"level": "dynamics: {moving_platform: [{speed: 9}]}"}, "Did you mean 'moving_platforms'"),
        ({"level": "dynamics: {moving_platforms: [{sped: 9}]}"}, "Did you mean 'speed'"),
        ({"playprobe": "persona: novice"}, "Did you mean 'personas'"),
        ({"playprobe": "platforms: [{start: [1, 0], end: [2, 0]}]"}, "in the level's own"),
        ({"playprobe": "gate:\nmost_drift: 0.5"}, "under 'gate'"),
        ({"playprobe": "gate: {most_drift:0.5}"}, "has no value"),
        ({"playprobe": "mapping: {classes: {Player:spawn}}"}, "has no value"),
        ({"playprobe": "bands: {completion: [120, 150]}"}, "nothing can meet"),
        ({"playprobe": "bands: {win_seconds: [-5, 0]}"}, "nothing can meet"),
        ({"playprobe": "bands: {deaths_per_run: [-2, -1]}"}, "nothing can meet"),
        ({"playprobe": "bands: {strategies: [1.2, 1.8]}"}, "whole number from 1 to 6"),
        ({"playprobe": "bands: {strategies: [7, 9]}"}, "nothing can meet"),
    ],
)
def test_so_is_a_key_in_the_wrong_place_and_a_band_that_nothing_can_meet(tmp_path, files, words):
    with pytest.raises(InputError, match=words):
        opened(tmp_path, **files)


@given(st.sampled_from(["physics", "time_limit", "personas"]), st.integers(0, 6), st.sampled_from("xqz"))
def test_every_single_slip_is_caught(key, at, letter):
    before, after = key[:at], key[at:]
    slips = before + after[1:], before + letter + after, before + letter + after[1:], before + after[1::-1] + after[2:]
    for slip in set(slips) - {key}:
        with pytest.raises(InputError, match=f"Did you mean '{key}'"):
            notes_on_own_keys(YamlFile(None, f"{slip}: {{a: 1}}".encode()), [key], {})


@pytest.mark.parametrize("typed", ["[60, 90]", "[60%, 90%]", "[0.6, 0.9]"])
def test_a_share_may_be_in_percent(tmp_path, typed):
    write(tmp_path, playprobe=f"bands: {{completion: {typed}}}")
    assert Project.load(tmp_path).options.bands.completion == (0.6, 0.9)


OWN = 'name: Boss\ndate: 3 May\ntags: {cave, boss}\nplatform: pc\nmusic:\t"a\tb"\t# ours\nlevel: {number: 3}\n'


def test_the_users_own_keys_are_named_and_survive_a_save(tmp_path):
    file = opened(tmp_path, level=OWN, playprobe="date: 3 May\nplatforms: [pc, switch]\ntags: [demo]\n")
    assert len(file.notes) == 9
    save_level(file, replace(file.draft, settings={"time_limit": 9.0}), file.path)
    saved = file.path.with_suffix(".yaml")
    assert yaml.safe_load(with_plain_spaces(saved.read_text())) == yaml.safe_load(
        with_plain_spaces(OWN + "time_limit: 9")
    )
    assert 'music:\t"a\tb"\t# ours\n' in saved.read_text()


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "text",
    [
        "physics:\n  jump_height: 2\t\n",
        "physics:\t\n  jump_height:\t2\t# low\n",
        "\t\nphysics:\n\t# low\n  \t\n  jump_height\t: 2\n\t",
        "---\t\nphysics: {jump_height:\t2,\n\twalk_speed: 5}\nplatforms:\n  -\t{start: [1,\t0], end: [2, 0]}\n",
        '{\n\t"physics": {\n\t\t"jump_height":2\n\t}\n}\n',
        "time_limit: NULL\nphysics: {jump_height: 2, walk_speed: null}\n",
    ],
)
def test_legal_yaml_is_read_and_can_be_saved(tmp_path, text, end):
    file = opened(tmp_path, level=text.replace("\n", end))
    assert file.level().settings.jump_height == 2
    save_level(file, replace(file.draft, settings={**file.draft.settings, "jump_height": 3.0}), file.path)
    assert open_level(file.path, GAMES, "mario").level().settings.jump_height == 3


@pytest.mark.parametrize("game", ["mario", "sonic"])
def test_a_spring_that_would_be_too_fast_refuses_only_a_level_that_has_one(tmp_path, game):
    env_of(opened(tmp_path, game, level=HEAVY, playprobe="physics: {spring_height: 20}"))
    spring = next(tile.glyph for tile in GAMES[game].legend.tiles if tile.name == "spring")
    with pytest.raises(InputError, match=r"spring_height needs over 55 .* Set it to 5\.2 or less") as caught:
        env_of(opened(tmp_path, game, LEVEL.replace("C", spring), level=HEAVY))
    assert (caught.value.line, caught.value.column) == (2, 5)


def test_a_wall_jump_that_nobody_set_is_as_high_as_it_can_be(tmp_path):
    file = opened(tmp_path, "meatboy", LEVEL.replace("C", "."), level="physics: {jump_height: 2, time_to_apex: 0.1}")
    assert env_of(file).world.tuning["walls"]["jump_speed"] == 55 / 60
    assert "wall_jump_height needs over 55 tiles a second at this time_to_apex, so it plays as 3.3" in file.notes[0]
    with pytest.raises(InputError, match="wall_jump_height needs"):
        opened(tmp_path, "meatboy", level="physics: {jump_height: 2, time_to_apex: 0.1, wall_jump_height: 4}")


def test_a_projects_setting_for_another_game_is_passed_over(tmp_path):
    project = "game: mario\nphysics: {spring_height: 5, jump_height: 3}\n"
    file = opened(tmp_path, None, "P..G\n####\n", playprobe=project, level="game: meatboy\n")
    assert (file.level().settings.jump_height, file.notes) == (3, ())
    save_level(file, file.draft, tmp_path / "copy.txt")
    assert open_level(tmp_path / "copy.txt", GAMES).level().fingerprint == file.level().fingerprint
    with pytest.raises(InputError, match="Did you mean 'jump_height'"):
        opened(tmp_path, None, "P..G\n####\n", playprobe="physics: {jump_hieght: 3}")


def test_only_the_outcome_of_the_project_and_the_sidecar_has_to_be_possible(tmp_path):
    file = opened(tmp_path, playprobe="physics: {walk_speed: 15}", level="physics: {run_speed: 20}")
    assert (file.level().settings.walk_speed, file.level().settings.run_speed) == (15, 20)
    with pytest.raises(InputError, match=r"playprobe\.yaml:1:1: run_speed is below"):
        opened(tmp_path, level="physics: {jump_height: 3}")
