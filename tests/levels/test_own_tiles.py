"""A designer's own characters, enemies and way to win."""

from dataclasses import replace

import pytest

from engines.registry import GAMES
from levels.errors import InputError
from levels.level import MovingPlatform
from levels.level_file import open_level
from levels.maps.exporting import tmx_of
from levels.portable import PortableLevel
from levels.saving import save_level, save_project_settings

BEETLE = "enemies:\n  beetle: {behaviour: walk, speed: 3}\n"
WASP = "enemies:\n  wasp: {behaviour: fly, path: [[2, 0], [2, -1]], beaten_by: [dash]}\n"


def made(folder, grid="P.G\n###\n", sidecar=None, project=None):
    folder.mkdir(exist_ok=True)
    for name, text in (("a.txt", grid), ("a.yaml", sidecar), ("playprobe.yaml", project)):
        if text is not None:
            (folder / name).write_text(text, encoding="utf-8")
    return open_level(folder / "a.txt", GAMES)


def names(level, row=0):
    return [level.rulebook.legend.tiles[code].name for code in level.tiles[row]]


def painted(file, x, name):
    return file.painted(file.draft, [(x, 0, file.rulebook.legend.codes[name])])


def test_own_characters_override_and_the_rest_stay(tmp_path, any_game):
    first, second = any_game.legend.tiles[-2:]
    sidecar = f"game: {any_game.name}\nlegend:\n  '{first.glyph}': {second.name}\n"
    file = made(tmp_path, first.glyph + second.glyph, sidecar)
    assert file.tiles(file.draft).tolist() == [[any_game.legend.codes[second.name]] * 2]
    assert file.glyphs_by_code[-1] == first.glyph
    assert file.dialect.read(file.glyphs_by_code[None]).tolist() == [list(range(len(any_game.legend.tiles)))]


def test_a_sidecar_adds_to_its_project_and_scalars_stay_text(tmp_path):
    project = f"game: custom\n{BEETLE}legend:\n  b: beetle\n  1: coin\n  w: ice\n"
    file = made(
        tmp_path, "Pbw1~=yG\n########\n", f"{WASP}legend:\n  w: wasp\n  ~: Red key\n  =: pit\n  y: key\n", project
    )
    wanted = ["spawn", "beetle", "wasp", "coin", "red_key", "pit", "key", "goal"]
    assert (names(file.level()), file.notes, file.draft.settings) == (wanted, (), {})
    assert file.level().settings.enemies["beetle"].speed == 3
    save_level(file, replace(file.draft, settings={"win": "collect_all"}), file.path)
    assert names(open_level(file.path, GAMES).level()) == wanted
    assert (tmp_path / "a.yaml").read_text().endswith("\nwin: collect_all\n")


@pytest.mark.parametrize(
    ("sidecar", "message"),
    [
        ("game: custom\nlegend:\n  x: grond", "a.yaml:3:3: legend: custom has no tile 'grond'. Did you mean 'ground'?"),
        ("game: custom\nlegend: {xx: ground}", "'xx' is not one character"),
        ("game: custom\nlegend: {ground: x}", "the other way round: 'x': ground"),
        ("game: custom\nlegend:\n  x:ground", "Put a space after each colon"),
        ("game: custom\nlegend: {' ': ground}", "a space is always air"),
        ("game: custom\nlegnd: {x: ground}", "Did you mean 'legend'?"),
        ("game: custom\nwin: colect_all", "a.yaml:2:1: win: input should be 'goal'"),
        ("game: custom\nenemies:\n  ant: {behaviour: run}", "a.yaml:3:9: enemies.ant.behaviour"),
        ("game: custom\nenemies:\n  coin: {behaviour: walk}", "a.yaml:2:1: enemies: 'coin' is the name of something"),
        ("game: custom\nphysics:\n  enemies: {}", "Put it at the top level"),
        ("game: mario\nwin: collect_all", "'win' is not a setting of mario. Remove it, or use 'game: custom'."),
        (f"game: mario\n{BEETLE}", "'enemies' is not a setting of mario"),
        ("game: mario\ndialect: peak\nlegend: {x: ground}", "has that dialect's characters"),
    ],
)
def test_a_fault_is_named(tmp_path, sidecar, message):
    with pytest.raises(InputError) as caught:
        made(tmp_path, sidecar=sidecar)
    assert message in str(caught.value)


def test_keys_that_were_the_users_own_still_are(tmp_path):
    file = made(tmp_path, sidecar="game: mario\nwin: reach the flag\nenemies: 12\nlegend: see the wiki\nwind: 3\n")
    assert sum("a key of your own" in note for note in file.notes) == 4


def test_a_level_of_another_game_takes_what_it_can(tmp_path):
    project = f"game: custom\nwin: collect_all\n{BEETLE}legend: {{b: beetle, k: key, c: coin}}"
    file = made(tmp_path, "PcG\n###\n", "game: mario", project)
    assert (names(file.level()), file.notes) == (["spawn", "coin", "goal"], ())


def test_a_level_needs_what_it_is_won_by(tmp_path):
    assert made(tmp_path, "PC\n##\n", "game: custom\nwin: collect_all").level().settings.win == "collect_all"
    with pytest.raises(InputError, match="has no enemy"):
        made(tmp_path, "PC\n##\n", "game: custom\nwin: defeat_all").level()


def test_a_character_that_we_chose_is_written_into_the_legend(tmp_path):
    file = made(tmp_path, "P..G\n####\n", project=f"game: custom\n{BEETLE}legend: {{C: spikes}}")
    file = save_level(file, painted(file, 1, "beetle"), file.path)
    save_level(file, painted(file, 2, "coin"), file.path)
    (tmp_path / "playprobe.yaml").write_text(f"game: custom\n{WASP}  beetle: {{behaviour: hop}}\n")
    assert names(open_level(file.path, GAMES).level()) == ["spawn", "beetle", "coin", "goal"]


@pytest.mark.parametrize(
    "there", [None, "game: mario", f"game: custom\n{WASP}  beetle: {{behaviour: hop}}\nlegend: {{b: wasp, C: ice}}"]
)
def test_a_copy_elsewhere_means_the_same(tmp_path, there):
    project = f"game: custom\nwin: collect_all\n{BEETLE}legend: {{b: beetle, '#': stone}}"
    file = made(tmp_path / "here", "PbàCG\n#####\n", project=project)
    (tmp_path / "there").mkdir()
    if there:
        (tmp_path / "there" / "playprobe.yaml").write_text(there)
    saved = save_level(file, file.draft, tmp_path / "there" / "b.txt")
    for level in (saved.level(), open_level(saved.path, GAMES).level()):
        assert (names(level), names(level, 1)) == (["spawn", "beetle", "beetle", "coin", "goal"], ["stone"] * 5)
        assert (level.settings.win, level.settings.enemies["beetle"].behaviour) == ("collect_all", "walk")


def test_a_projects_settings_change_around_its_enemies(tmp_path):
    file = made(tmp_path, project=f"game: custom\n{BEETLE}")
    save_project_settings(file.project, {"win": "defeat_all", "air_jumps": 1})
    wanted = f"game: custom\n{BEETLE}win: defeat_all\nphysics:\n  air_jumps: 1\n"
    assert (tmp_path / "playprobe.yaml").read_text() == wanted


def test_exports_keep_enemies_and_paths(tmp_path):
    path = (
        "platforms:\n- {start: [0, 0], via: [[1, 0.5], [2, 0]], end: [1, 1], at_the_end: loop, phase: 0.25, width: 1}"
    )
    level = made(tmp_path, "PwC\n###\n", f"game: custom\nwin: collect_all\n{WASP}legend: {{w: wasp}}\n{path}").level()
    portable = PortableLevel.model_validate_json(PortableLevel.of(level).model_dump_json())
    (tmp_path / "b.tmx").write_bytes(tmx_of(level, "tiles.png"))
    files = open_level(tmp_path / "b.tmx", GAMES), portable.file(GAMES["custom"])
    texts = [save_level(it, it.draft, tmp_path / f"copy{number}.txt").path for number, it in enumerate(files)]
    files += tuple(open_level(it, GAMES) for it in texts)
    for copy in (portable.level(GAMES["custom"]), *(it.level() for it in files)):
        assert (names(copy), dict(copy.settings)) == (["spawn", "wasp", "coin"], dict(level.settings))
        assert copy.platforms == level.platforms


def test_a_path_is_saved_and_a_shuttle_stays_short(tmp_path):
    file = made(tmp_path, sidecar="game: custom\n")
    shuttle = MovingPlatform(start=(0, 0), end=(1, 0))
    tour = MovingPlatform(start=(0, 0), end=(1, 0), via=((2, 1), (3, 0.5)), at_the_end="restart", phase=0.5)
    for platform in (tour, tour.moved(1, 0), tour.model_copy(update={"via": ((4, 1),)}), shuttle):
        file = save_level(file, replace(file.draft, platforms=(platform,)), file.path)
        assert open_level(file.path, GAMES).draft.platforms == (platform,)
    assert "via" not in (tmp_path / "a.yaml").read_text()
