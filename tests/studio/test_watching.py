"""`playprobe watch`, in this process, with a designer who saves from another thread."""

import json
import os
import signal
import threading
from queue import SimpleQueue

import pytest

from evolution.batches.subjects import ProbeOptions
from studio.cli import watching
from studio.cli.file_events import FileEvents
from studio.cli.watched_levels import WatchedLevels
from tests.building import course

pytestmark = pytest.mark.usefixtures("warm")

OPTIONS = "--preset", "quick", "--persona", "novice"
STAGES = ["verdict", "estimate", "final"]
WAIT_SECONDS = 30


class Lines:
    def __init__(self):
        self.queue = SimpleQueue()

    def until(self, stage="final"):
        lines = [self.queue.get(timeout=WAIT_SECONDS)]
        while lines[-1]["stage"] != stage:
            lines.append(self.queue.get(timeout=WAIT_SECONDS))
        return lines


@pytest.fixture
def watch(run, monkeypatch):
    """Runs the command until the designer is done, who then presses Ctrl+C."""

    def watch(designer, *words):
        lines, faults = Lines(), []
        monkeypatch.setattr(watching, "print", lambda line, flush: lines.queue.put(json.loads(line)), raising=False)
        monkeypatch.setattr(watching, "IDLE_SECONDS", 0.05)

        def act():
            try:
                designer(lines)
            except BaseException as fault:
                faults.append(fault)
            signal.raise_signal(signal.SIGINT)

        threading.Thread(target=act, daemon=True).start()
        handler = signal.signal(signal.SIGINT, signal.default_int_handler)
        status, out, errors = run("watch", *words, *OPTIONS)
        signal.signal(signal.SIGINT, handler)
        if faults:
            raise faults[0]
        assert status == 0
        return out, errors

    return watch


def replace(path, text):
    draft = path.with_suffix(".new")
    draft.write_text(text)
    draft.replace(path)


def rewrite(path, text):
    with path.open("r+") as file:
        file.write(text)
        file.truncate()


def empty_then_write(path, text):
    path.write_text("")
    path.write_text(text)


def set_aside_then_write(path, text):
    path.rename(path.with_suffix(".old"))
    path.write_text(text)


def test_each_way_of_saving_gets_three_stages_and_the_last_equals_a_probe(watch, answer, tmp_path):
    path, finals = tmp_path / "easy.txt", []
    saves = {replace: "88", rewrite: "   ", empty_then_write: "88_", set_aside_then_write: "    "}

    def designer(lines):
        lines.until()
        for save, middle in saves.items():
            save(path, course(middle))
            own = lines.until()
            assert [it["stage"] for it in own][-3:] == STAGES
            assert {it["verdict"] for it in own} == {"no-route" if "8" in middle else "beatable"}
            finals.append(own[-1])

    watch(designer, "easy.txt", "--game", "mario", "--json")
    (probed,) = answer("probe", "easy.txt", "--game", "mario", "--fresh", *OPTIONS)["levels"]
    del probed["learning_seconds"]
    assert {key: finals[-1][key] for key in probed} == probed


def test_a_bad_save_is_told_and_the_watch_goes_on(watch, tmp_path):
    path = tmp_path / "easy.txt"
    path.write_text(course("  ").replace("P", "."))

    def designer(lines):
        assert "no spawn" in lines.until("error")[0]["error"]
        replace(path, course("  "))
        assert lines.until()[-1]["verdict"] == "beatable"
        path.with_suffix(".yaml").write_text("physics: [")
        assert "easy.yaml" in lines.until("error")[0]["error"]
        path.with_suffix(".yaml").unlink()
        assert lines.until()[-1]["change"] == 0

    assert "no spawn" in watch(designer, "easy.txt", "--game", "mario", "--json")[1]


def test_a_project_is_followed_with_its_list_and_its_personas(watch, project):
    listing = project / "playprobe.yaml"
    listing.write_text("game: mario\nlevels: [a.txt]\n")
    (project / "personas").mkdir()

    def designer(lines):
        first = lines.until()[-1]
        replace(project / "personas" / "novice.yaml", "name: novice\ntiming_error_ms: 0\n")
        assert lines.until()[-1]["digest"] != first["digest"]
        replace(listing, "game: mario\nlevels: [a.txt, c.txt]\n")
        assert {it["path"] for it in lines.until()} == {os.path.join("game", "c.txt")}  # noqa: PTH118
        replace(project / "a.txt", course("88"))
        assert [it["verdict"] for it in lines.until()] == ["no-route"] * 3

    watch(designer, "game", "--json")


def test_a_new_list_that_is_seen_before_its_save_is_heard_is_answered_once(project):
    listing = (project / "playprobe.yaml").resolve()
    listing.write_text("game: mario\nlevels: [a.txt]\n")
    watched = WatchedLevels([project], None, None, ProbeOptions())
    watched.catch_up(())
    replace(listing, "game: mario\nlevels: [a.txt, c.txt]\n")
    assert [it.path.name for it in watched.catch_up([listing.with_suffix(".new")])] == ["c.txt"]
    assert watched.catch_up([listing]) == []


def test_a_newer_save_cancels_the_older_work(watch, tmp_path, monkeypatch):
    stages = watching.live_stages

    def stalling(prober, env, earlier):
        for stage in stages(prober, env, earlier):
            yield stage
            if stage.solution.verdict == "beatable":
                assert prober.context.stop.wait(WAIT_SECONDS)

    def designer(lines):
        assert lines.until("verdict")[0]["verdict"] == "beatable"
        replace(tmp_path / "easy.txt", course("88"))
        assert [it["verdict"] for it in lines.until()] == ["no-route"] * 3

    monkeypatch.setattr(watching, "live_stages", stalling)
    watch(designer, "easy.txt", "--game", "mario", "--json")


def test_the_lines_for_people(watch, monkeypatch):
    done = threading.Event()
    monkeypatch.setattr(watching, "remember", lambda *_: done.set())
    out, _ = watch(lambda _: done.wait(WAIT_SECONDS), "[red]hard.txt", "--game", "mario")
    assert [line.split()[1:4] for line in out.splitlines()[:3]] == [[it, "[red]hard.txt", "Beatable"] for it in STAGES]
    assert "novice needs sprint at column 11" in out


@pytest.mark.parametrize("words", [["lost.txt", "--game", "mario"], ["easy.txt"], ["game", "--persona", "nobody"]])
def test_what_no_save_can_mend_is_refused(run, project, words):
    assert run("watch", *words)[0] == 2


def test_a_file_in_a_folder_that_sends_no_events_is_noticed(tmp_path, monkeypatch):
    monkeypatch.setattr("studio.cli.file_events.LOOK_SECONDS", 0.02)
    path = tmp_path / "playprobe.yaml"
    with FileEvents(lambda _: False) as events:
        events.watch({}, [], [path])
        assert events.wait(0.05) == set()
        path.write_text("game: mario\n")
        assert events.wait(WAIT_SECONDS) == {path}
