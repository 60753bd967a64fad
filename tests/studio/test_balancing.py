import ast
import csv
import json
import shutil

import pytest
from PIL import Image

from studio.report.episodes import as_text
from tests.building import course

pytestmark = pytest.mark.usefixtures("warm")

QUICK = "--preset", "quick"
SMALL = "--generations", "4", "--seeds", "1,2", "--persona", "experienced"


def test_a_campaign_marks_its_spike_and_probes_only_what_changed(answer, project):
    first = answer("campaign", project, *QUICK)
    (campaign,) = first["campaigns"]
    rows = [(it["name"], it["ranks"], it["mark"]) for it in campaign["levels"]]
    assert rows == [("a", [1, 2], None), ("b", [3, 3], "spike"), ("c", [1, 2], None)]
    assert (campaign["suggested_order"], first["probes"]) == ([0, 2, 1], 3)
    assert campaign["levels"][1]["digests"] == [answer("probe", project / "b.txt", *QUICK)["levels"][0]["digest"]]
    (project / "c.txt").write_text(course("88"))
    second = answer("campaign", project, *QUICK, "--tag", "walled")
    assert (second["probes"], second["campaigns"][0]["levels"][2]["verdict"]) == (1, "no-route")

    history = answer("runs", project / "c.txt")["runs"]
    assert [(it["tag"], it["result"]["verdict"]) for it in history] == [("walled", "no-route"), ("", "beatable")]
    assert answer("runs", "--delete", history[0]["run"]) == {"deleted": [history[0]["run"]]}
    assert len(answer("runs", "--tag", "walled", "--delete-all")["deleted"]) == 2
    assert (len(answer("runs")["runs"]), answer("campaign", project, *QUICK)["probes"]) == (3, 1)


def test_more_seeds_narrow_an_interval(answer, project):
    def novice(*words):
        return answer("campaign", project / "b.txt", *QUICK, *words)["campaigns"][0]["levels"][0]["personas"][
            "experienced"
        ]

    singles, pooled = [novice("--seed", seed) for seed in (1, 2)], novice("--seeds", "1,2")
    assert pooled["clear_rate"] == pytest.approx(sum(it["clear_rate"] for it in singles) / 2)
    assert pooled["attempts"] == 240


def test_a_history_that_cannot_be_written_costs_no_result_and_is_not_replaced(run, project, tmp_path, monkeypatch):
    monkeypatch.setenv("PLAYPROBE_STORE", str(tmp_path))
    (tmp_path / "history-1.sqlite").write_text("not a database, by a long way")
    status, out, errors = run("campaign", str(project / "a.txt"), *QUICK)
    assert (status, "Beatable" in out, "history cannot be used" in errors) == (0, True, True)
    assert (tmp_path / "history-1.sqlite").read_text().startswith("not a")


def test_the_episode_csv_has_peaks_columns_and_no_formula(run, answer, project, tmp_path):
    level = (project / "b.txt").rename(project / "=1+1.txt")
    assert run("export", str(level), *QUICK, "-o", "out.csv")[0] == 0
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert ", ".join(rows[0]) == (
        "persona, game, world, cause_of_death, jump_count, coins_collected, avg_vx, progress_ratio, route, "
        "enemies_killed, elapsed_time"
    )
    wins = [it for it in rows if (it["persona"], it["cause_of_death"]) == ("experienced", "Success")]
    personas = answer("probe", level, *QUICK)["levels"][0]["personas"]
    assert len(wins) / personas["experienced"]["attempts"] == personas["experienced"]["clear_rate"]
    assert (len(rows), {it["world"] for it in rows}) == (sum(it["attempts"] for it in personas.values()), {"'=1+1"})
    route, seconds = ast.literal_eval(wins[0]["route"]), float(wins[0]["elapsed_time"])
    assert (route[0][0], len(route), int(wins[0]["jump_count"]) > 0) == (48, round(seconds * 60) // 8 + 1, True)
    assert float(wins[0]["avg_vx"]) * seconds == pytest.approx(27.5 * 32, abs=32)


@pytest.mark.parametrize("name", ["+1", "-1", "@A1", "\t1", " =1"])
def test_every_start_of_a_formula_is_disarmed(name):
    assert (as_text(name), as_text("a-1")) == (f"'{name}", "a-1")


def test_pictures_replays_and_figures_are_exported(run, project, tmp_path):
    for path, out in ((project, "figures"), (project, "all.json"), (project / "b.txt", "b.gif")):
        assert run("export", str(path), *QUICK, "-o", out)[0] == 0
    names = sorted(path.name for path in (tmp_path / "figures").iterdir())
    assert names == ["difficulty game _mario_.png", "mario a.png", "mario b.png", "mario c.png"]
    assert [it["path"] for it in json.loads((tmp_path / "all.json").read_text())["levels"]] == [
        "a.txt",
        "b.txt",
        "c.txt",
    ]
    with Image.open(tmp_path / "b.gif") as gif:
        assert gif.n_frames > 20


@pytest.mark.parametrize(
    ("words", "fault"),
    [
        (("report", "game", "-o", "game/a.txt"), "End its name in .html"),
        (("export", "game", "-o", "game/a.txt"), "no export to '.txt'"),
        (("export", "game", "-o", "a.gif"), "Name one level"),
        (("probe", "game", "--hidden", "0"), "hidden: input should be greater"),
        (("probe", "game", "--population", "3"), "elite must be smaller"),
        (("probe", "game", "--hidden", "8", *QUICK), "--hidden has no effect"),
        (("campaign", "game", "--seeds", "1,x"), "seeds.1"),
        (("experiment", "sweep", "game", "--axis", "hiden"), "Did you mean 'hidden'"),
        (("runs", "--delete", "1", "--delete-all"), "Leave out one"),
        (("runs", "--delete", "../game"), "no stored run"),
    ],
)
def test_bad_requests_are_refused_by_name(run, project, words, fault):
    status, _, errors = run(*words)
    assert (status, fault in errors, (project / "a.txt").read_text()) == (2, True, course("__"))


def test_the_ablation_pairs_three_senses(answer, project):
    (series,) = answer("experiment", "ablation", project, *SMALL)["series"]
    assert [(it["changes"]["kind"], len(it["win_rates"])) for it in series["arms"]] == [
        ("rays", 6),
        ("grid", 6),
        ("route", 6),
    ]
    assert [it["weights"] for it in series["arms"][:2]] == [291, 5955]
    assert answer("experiment", "ablation", project, *SMALL)["steps"] == 0


def test_flags_beat_the_best_which_beats_the_project(answer, project, tmp_path):
    with (project / "playprobe.yaml").open("a") as file:
        file.write("tag: own\nclassic: {genetic: {population: 5}, network: {memory: 1}}\n")
    sweep = answer("experiment", "sweep", project, *SMALL, "--axis", "population")
    (series,), best = sweep["series"], sweep["recommended"]["mario"]["population"]
    assert (sweep["tag"], series["confirmation"][1]["changes"]) == ("own", {"population": best})
    assert best == max(series["arms"], key=lambda arm: (arm["win_rate"], -arm["first_win"]))["changes"]["population"]

    def settings(*words):
        answer("train", project / "a.txt", "--generations", 1, "-o", folder := tmp_path / str(len(words)), *words)
        chosen = json.loads((folder / "run.json").read_text())["settings"]
        return chosen["population"], chosen["memory"]

    assert [settings(), settings("--best"), settings("--best", "--population", 7)] == [(5, 1), (best, 1), (7, 1)]


def test_a_curriculum_advances_on_three_wins_rereads_its_list_and_resumes_exactly(run, answer, project):
    (project / "playprobe.yaml").write_text("game: mario\nlevels: [a.txt, c.txt]\n")
    whole = answer("train", project, "-o", "whole")
    captions, last = [it["caption"] for it in whole["history"]], whole["generation"]
    assert (list(dict.fromkeys(captions)), last < 80) == (["level 1: a", "level 2: c"], True)
    for generation in range(1, last + 1):
        players = answer("history", "whole", "--generation", generation)["populations"]["Players"]
        moves_on = captions[generation:][:1] != [captions[generation - 1]]
        assert (sum(it["figures"]["Ending"] == "won" for it in players) >= 3) == moves_on

    answer("train", project, "-o", "broken", "--generations", 1)
    assert answer("train", "broken", "--resume", "--generations", 80) | {"folder": "whole"} == whole
    assert answer("replay", "whole", "-o", "best.gif")["won"]

    (project / "playprobe.yaml").write_text("game: mario\nlevels: [a.txt, c.txt, b.txt]\n")
    assert answer("train", "whole", "--resume", "--generations", last + 1)["caption"] == "level 3: b"
    (project / "b.txt").write_text("P..")
    assert "level 3: b (kept" in answer("train", "whole", "--resume", "--generations", last + 2)["caption"]
    shutil.rmtree(project)
    assert "no longer at" in run("train", "whole", "--resume")[2]


def test_training_everything_makes_runs_that_equal_single_ones_and_go_on(answer, project):
    answer("experiment", "training", project, *SMALL)
    runs = answer("experiment", "training", project, *SMALL[2:], "--generations", 25)["runs"]
    assert [(it["level"], it["seed"]) for it in runs] == [(name, seed) for name in "abc" for seed in (1, 2)]
    assert sum(it["folder"] is not None for it in answer("runs")["runs"]) == 6
    alone = answer("train", project / "b.txt", "--seed", 2, "--generations", 25)
    assert answer("history", runs[3]["folder"])["populations"] == alone["populations"]


def test_namesakes_are_told_apart(answer, tmp_path):
    for folder in ("one", "two"):
        (tmp_path / folder / "mario").mkdir(parents=True)
        (tmp_path / folder / "mario" / "1.txt").write_text(course("_"))
    campaigns = answer("campaign", "one/mario", "two/mario", *QUICK)["campaigns"]
    assert [[level["name"] for level in it["levels"]] for it in campaigns] == [["one/mario/1"], ["two/mario/1"]]
