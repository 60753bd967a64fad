import json

import pytest

from evolution.gate.baseline import BASELINE_FILE
from evolution.results.solution import Solution
from tests.building import course, put
from tests.levels.map_files import layer, ldtk, room, tmx
from tests.studio.test_careful_commands import ENDS, FLOOR

pytestmark = pytest.mark.usefixtures("warm")


@pytest.fixture
def gate(run, project):
    def gate(*words, path=project, **levels):
        for name, text in levels.items():
            (project / f"{name}.txt").write_bytes(text.encode())
        status, out, errors = run("check", str(path), "--preset", "quick", "--json", *words)
        gate.out, gate.errors = out, errors
        found = json.loads(out)["levels"] if out else []
        return status, {
            it["path"]: [(one["status"], one["kind"]) for one in it["remarks"]] for it in found if it["remarks"]
        }

    assert (gate()[0], "--update" in gate.errors) == (2, True)
    assert gate("--update")[0] == 0
    return gate


def set_gate(project, text):
    with (project / "playprobe.yaml").open("a") as file:
        file.write(f"gate: {{{text}}}\n")


def test_unchanged_levels_are_only_replayed_and_the_baseline_is_stable(gate, project, monkeypatch):
    baseline = project / BASELINE_FILE
    written = baseline.read_bytes()
    assert (gate("--update")[0], baseline.read_bytes(), len(written) < 2000) == (0, written, True)
    baseline.write_bytes(b"\xef\xbb\xbf" + written.replace(b"\n", b"\r\n"))
    monkeypatch.setattr("evolution.batches.tasks.ProbeTask.key", property(lambda _: 1 / 0))
    assert gate(a=course("__").replace("\n", "  \r\n")) == (0, {})
    assert [it["replayed"] for it in json.loads(gate.out)["levels"]] == [True] * 3


def test_a_wall_fails_with_the_same_answer_every_time_until_it_is_accepted(gate, tmp_path, monkeypatch):
    assert gate(a=course("88")) == (1, {"a.txt": [("failed", "unbeatable")]})
    first = gate.out
    monkeypatch.setenv("PLAYPROBE_STORE", str(tmp_path / "other"))
    assert (gate("--workers", "1")[0], gate.out) == (1, first)
    assert (gate("--update")[0], gate()) == (0, (0, {"a.txt": [("warning", "unbeatable")]}))


def test_a_level_is_not_blamed_because_its_stored_win_fails(gate):
    assert gate(a=course("__", "3", "_" * 40))[0] == 0
    assert json.loads(gate.out)["levels"][0]["replayed"] is False


def test_a_new_trap_fails_and_an_accepted_one_may_move(gate):
    assert gate(a=course("vvv"))[1]["a.txt"][0] == ("failed", "trap")
    gate("--update")
    assert gate(a=course("_" * 9, "vvv")) == (0, {})
    status, remarks = gate(a=course("vvv", "_" * 9, "vv"))
    assert (status, remarks["a.txt"].count(("failed", "trap"))) == (1, 1)


def test_drift_warns_unless_the_project_sets_a_limit(gate, project):
    assert gate(a=put(course("__"), 5, 1, "C"), c=course(" " * 9)) == (0, {"c.txt": [("warning", "drift")]})
    set_gate(project, "most_drift: 0.5")
    assert gate() == (1, {"c.txt": [("failed", "drift")]})
    assert gate("--persona", "novice")[1]["c.txt"] == [("failed", "method")]


def test_a_level_that_has_lost_its_goal_fails_and_hides_no_other(gate):
    faults = {"a.txt": [("failed", "unplayable")], "c.txt": [("failed", "unbeatable")]}
    assert (gate(a="P..\n###", c=course("88")), gate("--update")[0]) == ((1, faults), 2)


def test_unknown_is_told_apart_and_a_stored_win_overrules_it(gate, project, monkeypatch):
    budgets = []

    def fail_to_solve(env, budget, *_):
        budgets.append(budget)
        nothing = {"replay": None, "farthest": env.spawn, "traps": [], "unreachable": [], "first_win_seconds": None}
        yield Solution(verdict="unknown", visited="", steps=0, **nothing)

    monkeypatch.setattr("evolution.routes.method.RouteMethod.solutions", staticmethod(fail_to_solve))
    monkeypatch.setattr("evolution.routes.rehearsal.has_route", lambda _: False)
    assert gate(a=put(course("__"), 5, 1, "C"), c=course("88")) == (1, {"c.txt": [("failed", "unknown")]})
    assert (len(budgets), budgets[-1] > 10 * budgets[0]) == (3, True)
    listing = (project / "playprobe.yaml").read_text()
    set_gate(project, "fail_on_unknown: false")
    assert gate() == (0, {"c.txt": [("unknown", "unknown")]})
    (project / "playprobe.yaml").write_text(listing + "  - d.txt\n")
    assert gate(d=course("88"))[1]["d.txt"] == [("failed", "unknown"), ("warning", "new")]
    assert (gate("--update")[0], gate()[0]) == (0, 0)
    set_gate(project, "fail_on_unknown: true")
    assert gate()[0] == 1


def test_levels_come_and_go_and_one_is_updated_alone(gate, project):
    (project / "playprobe.yaml").write_text("game: mario\nlevels: [a.txt, b.txt, d.txt]\n")
    left = [("warning", "gone"), ("warning", "unchecked")]
    assert gate(d=course("_")) == (0, {"d.txt": [("warning", "new")], "c.txt": left})
    gate("--update", path=project / "d.txt")
    assert gate() == (0, {"c.txt": left})


def test_a_damaged_baseline_is_bad_input_and_no_other_file_is_overwritten(gate, project):
    baseline, level = project / BASELINE_FILE, project / "playprobe.yaml"
    baseline.write_text(baseline.read_text().replace("moves: e", "moves: A"))
    assert (gate()[0], "damaged" in gate.errors, gate("--update")[0], gate()) == (2, True, 0, (0, {}))
    before = level.read_text()
    assert (gate("--update", "--baseline", str(level))[0], level.read_text()) == (2, before)


def test_every_level_that_is_not_checked_is_named(gate, project):
    (project / "playprobe.yaml").write_text("game: mario\nlevels: [a.txt, b.txt, {file: c.txt, enabled: no}]\n")
    gate("--update")
    for folder in ("caves", ".git", "node_modules"):
        (project / folder).mkdir()
        (project / folder / "Deep.TXT").write_text(course("88"))
    (project / "caves" / "m.tmx").write_text(tmx(FLOOR))
    (project / "w.ldtk").write_text(ldtk(room("One", ["11"]), room("Two", ["11"])))
    status, remarks = gate(d=course("88"), README="###", story="Once upon a time there was a plumber.")
    assert (status, {it for found in remarks.values() for it in found}) == (0, {("warning", "unchecked")})
    assert sorted(remarks) == ["c.txt", "caves/Deep.TXT", "caves/m.tmx", "d.txt", "w.ldtk/One", "w.ldtk/Two"]
    assert ("it is disabled" in gate.out, gate(path=project / "a.txt")) == (True, (0, {}))


def test_only_as_much_is_unmapped_as_the_baseline_has_accepted(gate, run, project):
    def with_wall(*rows):
        (project / "m.tmx").write_text(tmx(FLOOR + ENDS + layer([*rows, [0] * 4], "Wall")))
        return gate()

    (project / "m.tmx").write_text(tmx(FLOOR + ENDS))
    run("link", "game/m.tmx")
    gate("--update")
    assert with_wall([0] * 4, [0, 0, 4, 0]) == (1, {"m.tmx": [("failed", "unmapped")]})
    assert json.loads(gate.out)["levels"][-1]["unmapped"] == [{"layer": "Wall", "what": "tile set:3", "count": 1}]
    assert (gate("--update")[0], gate()) == (0, (0, {"m.tmx": [("warning", "unmapped")]}))
    assert with_wall([0, 0, 4, 0], [0, 0, 4, 0])[0] == 1


def test_whatever_qualifies_a_verdict_is_shown_though_the_level_is_only_replayed(gate, run, project):
    crowd = ("y" * 11 + "...\n" + "#" * 11 + "...\n") * 3 + "G.......P.....\n##############\n"
    (project / "a.yaml").write_text("saws: [{start: [3, 3]}]")
    gate("--update", a=crowd)
    assert gate() == (0, {"a.txt": [("warning", "crowd"), ("ok", "note")]})
    level, table = json.loads(gate.out)["levels"][0], run("check", "game", "--preset", "quick")[1]
    assert (level["replayed"], "has no saws" in level["notes"][0]) == (True, True)
    assert ("Too many enemies" in table, "has no saws" in table) == (True, True)


def test_a_level_and_its_baseline_are_known_again_in_another_case(gate, project):
    (project / "a.txt").rename(project / "A.TXT")
    (project / BASELINE_FILE).rename(project / "Playprobe-Baseline.yml")
    assert gate() == (0, {})
