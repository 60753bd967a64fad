"""Reading, keeping and summing up people's plays."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from engines.environment import Environment
from engines.registry import GAMES
from engines.sideview.data import RIGHT
from evolution.analysis.metrics import metrics_of
from evolution.jobs import JobContext
from evolution.people import importing, log_rows
from evolution.people.disagreement import disagreements
from evolution.people.importing import import_plays
from evolution.people.log_positions import LogUnits
from evolution.people.plays import Play, PlayedLevel, play_of
from evolution.people.store import PlayStore
from evolution.people.summary import PEOPLE, YOU, known_grades, people_of, summarise
from evolution.people.tester_files import TesterFile
from evolution.results.model import ATTEMPTS
from evolution.results.replay import Replay
from levels.bands import Bands
from levels.errors import InputError
from levels.level_file import open_levels
from tests.building import course, put

# In `a` the spawn is at 1, 9 and the goal at column 22.
LOG = """level,attempt,x,y,outcome,seconds,cause
a,1,2.5,9.5,,0.25,
a,1,12.5,18.5,died,1.5,pit
a,2,2.5,9.5,,0.25,
a,2,22.25,9.5,won,3.5,
a,3,12.75,18.5,died,2,pit
b,1,7.5,9.5,quit,4,
"""
ENDS = [
    [("died", "pit", 12.5, 18.5, 1.5), ("won", "", 22.25, 9.5, 3.5), ("died", "pit", 12.75, 18.5, 2)],
    [("quit", "", 7.5, 9.5, 4)],
    [],
]


def levels_of(project):
    return [PlayedLevel.of(it) for it in open_levels(project, GAMES)]


def bring(project, text, name="log.csv", **units):
    if text is not None:
        (project / name).write_bytes(text.encode())
    return import_plays([project / name], levels_of(project), LogUnits(**units), JobContext(None))[0]


def people(played, who=PEOPLE):
    return people_of(played, Environment(played.level), who)


def ends(project):
    return [[play[1:6] for it in people(played) for play in it.runs.plays] for played in levels_of(project)]


def rewritten(change, header=None):
    first, *rows = (it.split(",") for it in LOG.splitlines())
    return "".join(",".join(map(str, it)) + "\n" for it in [header.split(",") if header else first, *map(change, rows)])


def in_pixels(row):
    return [*row[:2], float(row[2]) * 16, float(row[3]) * 16, *row[4:]]


def upside_down(row):
    return [*row[:3], 19 - float(row[3]), *row[4:]]


SAVED = {
    "clean": (LOG, {}),
    "by Excel": ("\ufeff" + LOG.replace(",", ";").replace(".", ",").replace("\n", "\r\n") + ";;;;;;\r\n", {}),
    "tabs and a title": ("Playtest 3\n\n" + LOG.replace(",", "\t"), {}),
    "other order": ("".join(",".join(it.split(",")[::-1]) + "\n" for it in LOG.splitlines()), {}),
    "other headings": (rewritten(list, "Level Name,Attempt #,posX,Pos Y,Result,Time (s),cause_of_death"), {}),
    "other words": (LOG.replace("died,1.5,pit", "Pit,1.5,").replace("died", "DEAD").replace("won", "Win"), {}),
    "paths as names": (LOG.replace("\na,", "\nres://levels/A.tscn,").replace("\nb,", "\nb.txt,"), {}),
    "pixels": (rewritten(in_pixels), {"tile_size": 16}),
    "y up": (rewritten(upside_down), {"y_grows": "up"}),
    "y up from the top": (rewritten(lambda it: [*it[:3], -float(it[3]), *it[4:]]), {"y_grows": "up"}),
    "milliseconds": (
        rewritten(lambda it: [*it[:5], float(it[5]) * 1000, it[6]], "level,attempt,x,y,outcome,time_ms,cause"),
        {},
    ),
    "written twice": (LOG + LOG, {}),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_log_gives_the_same_plays_however_it_was_saved(project, form):
    imported = bring(project, SAVED[form][0], **SAVED[form][1])
    assert (imported.new, imported.faults, ends(project)) == (4, [], ENDS)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (rewritten(in_pixels), "If they are pixels"),
        (rewritten(in_pixels, "level,attempt,x_px,y_px,outcome,seconds,cause"), "size of a tile is not known"),
        (rewritten(lambda it: [*it[:3], -float(it[3]), *it[4:]]), "y seems to grow upward"),
        (LOG.replace("outcome", "ending"), "no column is named 'outcome'"),
        (LOG.replace("cause", "X"), "two columns are both 'x'"),
        ("level,attempt,x,y,outcome\na,1,12,5,18,5,died\n", "decimal commas"),
        ("level,attempt,x,y,outcome\n", "it has no plays"),
    ],
)
def test_an_ambiguous_log_is_refused_with_its_cause_and_nothing_is_kept(project, text, cause):
    with pytest.raises(InputError, match=cause):
        bring(project, text)
    assert not (project / "plays.sqlite").exists()


def test_wins_far_from_the_goal_show_that_y_is_upside_down(project):
    (project / "a.txt").write_text("." * 20 + "\n" + ".\n" * 15 + ".P...............G..\n" + "#" * 20 + "\n")
    log = "level,attempt,x,y,outcome\na,1,17.5,1.5,won\n"
    with pytest.raises(InputError, match="upward"):
        bring(project, log)
    assert (bring(project, log, y_grows="up").new, ends(project)[0][0][2:4]) == (1, (17.5, 16.5))


def test_bad_rows_are_named_and_count_once_they_are_mended(project):
    bad = "aa,1,3,9,died\na,4,far,9,died\na,5,3,9,exploded\na,6,900,9,died\na,7,3,9,\na,8,3,9,died\na,8,22,9,won\n"
    imported = bring(project, LOG + bad)
    assert [(it.line, it.problem) for it in imported.faults] == [
        (8, "there is no level 'aa'"),
        (9, "x is 'far'"),
        (10, "the outcome is 'exploded'"),
        (11, "900, 9 lies outside the level"),
        (12, "attempt 7 has no outcome"),
        (14, "attempt 8 has already ended, on line 13"),
    ]
    assert ends(project) == ENDS
    mended = bring(project, LOG + bad.replace("far", "4"))
    assert (mended.new, mended.known, mended.bad_rows) == (1, 4, 5)


def test_a_second_testers_log_also_counts_from_one(project):
    bring(project, LOG)
    other = "level,attempt,x,y,outcome\na,1,13.5,18.5,died\na,2,22.25,9.5,won\na,3,22.25,9.5,won\n"
    assert [bring(project, other, name).new for name in ("other.csv", "copy.csv")] == [3, 0]
    store = PlayStore.imported(levels_of(project)[0].project)
    store.forget_import(1)
    assert (store.imports(), len(ends(project)[0])) == ([(2, "other.csv", 3)], 3)


def test_players_are_told_apart_and_their_names_are_not_kept(project):
    log = "player,level,attempt,x,y,outcome\nsomeone@example.org,a,1,22,9,won\nanother,a,1,22,9,won\n"
    assert bring(project, log).new == 2
    assert b"someone" not in (project / "plays.sqlite").read_bytes()


def test_an_outcome_may_fill_every_row_of_its_attempt(project):
    bring(project, "level,attempt,x,y,outcome\na,1,2,9,died\na,1,12,18,died\na,2,2,9,won\na,2,9,9,won\na,2,22,9,won\n")
    (found,) = people(levels_of(project)[0])
    assert [it.points[:, 1].tolist() for it in found.runs.plays] == [[2, 12], [2, 9, 22]]
    metrics = metrics_of(found, found.env.level)
    assert (found.clear_rate, metrics.win_seconds, found.cost) == (0.5, None, None)
    assert list(known_grades(found, metrics, Bands())) == ["punishment", "diversity"]


@pytest.mark.parametrize(("times", "seconds"), [((4, 9, 5, 7), [9, 7]), ((40, 49, 55, 62), [9, 7])])
def test_time_may_count_from_the_attempts_start_or_run_on(project, times, seconds):
    log = "level,attempt,time,x,y,outcome\na,1,{},2,9,\na,1,{},12,18,died\na,2,{},2,9,\na,2,{},22,9,won\n"
    bring(project, log.format(*times))
    assert [it[4] for it in ends(project)[0]] == seconds


def test_limits_refuse(project, monkeypatch):
    for module, limit, words in ((log_rows, "MOST_PLAYS", "over 2 plays"), (log_rows, "MOST_ROWS", "over 2 rows")):
        monkeypatch.setattr(module, limit, 2)
        with pytest.raises(InputError, match=words):
            bring(project, LOG)
    monkeypatch.setattr(importing, "MOST_BYTES", 10)
    with pytest.raises(InputError, match="larger than"):
        bring(project, LOG)


def test_people_have_a_clear_rate_deaths_and_a_cost(project):
    bring(project, LOG + "a,4,5.5,9.5,quit,1,\n")
    (found,) = people(levels_of(project)[0])
    assert (found.attempts, found.clear_rate, found.interval) == (4, 0.25, pytest.approx((0.0456, 0.6994), abs=1e-3))
    assert [(it.x, it.y, it.cause, it.count, it.visits) for it in found.deaths] == [
        (12, 18, "pit", 2, 3),
        (5, 9, "quit", 1, 4),
    ]
    assert (found.cost.seconds, found.cost.deaths, found.difficulty) == (8, 3, None)


def test_a_play_with_a_path_is_watched_before_any_without(project):
    bring(project, "level,attempt,x,y,outcome\na,1,22,9,won\na,2,22,9,won\na,3,2,9,\na,3,5,9,died\n")
    (found,) = people(levels_of(project)[0])
    assert (ATTEMPTS["typical"](found.runs), ATTEMPTS["best"](found.runs)) == (2, 2)


def test_two_roads_are_two_routes(project):
    (project / "a.txt").write_text(course("_" * 40))
    points = ((2, 9), (10, None), (50, None), (62, 9))
    rows = (f"a,{n},{x},{y or (2 if n % 4 == 0 else 9)},{'won' * (x == 62)}\n" for n in range(40) for x, y in points)
    bring(project, "level,attempt,x,y,outcome\n" + "".join(rows))
    (found,) = people(levels_of(project)[0])
    assert [(it.share, round(float(it.points[1::2].min()))) for it in found.routes] == [(0.75, 9), (0.25, 2)]


def test_plays_of_an_older_version_are_apart_and_follow_a_rename(project):
    bring(project, LOG)
    text = (project / "a.txt").read_text()
    (project / "a.txt").write_text(put(text, 5, 3, "#"))
    bring(project, LOG + "a,4,22.25,9.5,won,3,\n")
    assert [(it.persona.name, it.attempts) for it in people(levels_of(project)[0])] == [
        ("people", 1),
        ("people (older version)", 3),
    ]
    (project / "a.txt").rename(project / "z.txt")
    (project / "z.txt").write_text(text)
    assert [it.attempts for it in people(levels_of(project / "z.txt")[0])] == [3, 1]


def test_a_log_may_label_its_versions(project):
    imported = bring(project, "level,version,attempt,x,y,outcome\na,0.10,1,22,9,won\na,0.9,1,12,18,died\n")
    assert (imported.older, [it.clear_rate for it in people(levels_of(project)[0])]) == (1, [1, 0])


def running(played, frames=600, action=RIGHT):
    env = Environment(played.level)
    replay = Replay.of(np.full(frames, action, np.int32), env.spawn)
    return play_of(env, Replay.of(replay.actions[: replay.end(env)["frame"][0]], env.spawn), True)


def test_only_a_real_try_is_a_play(project, warm):
    played = levels_of(project)[1]
    assert (running(played, action=0), running(played, 30)) == (None, None)
    play = running(played)
    assert (play.outcome, play.cause, 12 < play.x < 21) == ("died", "pit", True)
    assert play.points[[0, -1]].ravel() == pytest.approx([0, 1.5, 9.5, play.seconds, play.x, play.y], abs=0.1)


def test_a_testers_file_survives_a_crash_and_names_nothing_personal(project, warm):
    levels, path = levels_of(project), project / "sent.plays"
    TesterFile(path).add(levels[1], running(levels[1]))
    with path.open("ab") as file:
        file.write(b'{"id":"cut sho')
    TesterFile(path).add(levels[0], running(levels[0]))
    assert project.parent.name not in path.read_text()
    (project / "a.txt").write_text(course("____"))
    imported = bring(project, None, path.name)
    assert (imported.new, imported.older, [it.line for it in imported.faults]) == (2, 1, [4])
    assert bring(project, None, path.name).new == 0
    (found,) = people(levels_of(project)[1])
    assert found.runs.plays[0].replay == running(levels[1]).replay
    with pytest.raises(InputError, match="does not hold plays"):
        TesterFile(project / "a.txt")


def test_newer_formats_are_refused_by_name(project):
    with pytest.raises(InputError, match="needs a newer Playprobe"):
        bring(project, '{"format":"playprobe plays","version":2}\n', "new.plays")
    bring(project, LOG)
    database = sqlite3.connect(project / "plays.sqlite")
    database.execute("PRAGMA user_version = 2")
    database.close()
    with pytest.raises(InputError, match="needs a newer Playprobe"):
        ends(project)


def test_writers_at_once_lose_nothing_and_shipped_levels_get_no_file(project):
    shipped = levels_of(GAMES["mario"].campaign)[0]
    play = Play(shipped.level.fingerprint, "died", "pit", 3, 4)
    with ThreadPoolExecutor(4) as executor:
        list(executor.map(lambda _: PlayStore.own().add(shipped, play), range(12)))
    assert people(shipped, YOU)[0].attempts == 12
    assert not PlayStore.imported(shipped.project).path.is_relative_to(GAMES["mario"].campaign)


def test_a_disagreement_needs_more_than_chance(project):
    (project / "a.txt").write_text(course("_" * 60))
    env = Environment(levels_of(project)[0].level)

    def side(*counts):
        columns = [x for x, count in zip((20, 21, 40, 60, 80), counts, strict=True) for _ in range(count)]
        plays = [Play(env.level.fingerprint, "won" if x == 80 else "died", "", x + 0.5, 9.5) for x in columns]
        return summarise(env, PEOPLE, plays)

    found = disagreements(side(20, 0, 40, 0, 40), side(0, 22, 2, 19, 57))
    assert [tuple(it) for it in found] == [(40, 9, (40, 80), (2, 78)), (60, 9, (0, 40), (19, 76))]
    assert disagreements(side(0, 0, 2, 0, 2), side(0, 0, 20, 0, 80)) == []
