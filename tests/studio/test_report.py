"""The report, in Chromium."""

import json
import re
import shutil
from itertools import combinations

import pytest
from playwright.sync_api import expect, sync_playwright

from levels.project import level_paths
from studio.report import glance
from tests.building import course
from tests.conftest import chosen_games

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = [pytest.mark.usefixtures("warm"), pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")]

MARKUP = "<img src=x onerror=alert(1)> $a$ &amp; {{ 7 }}"
PHONE = {"width": 390, "height": 664}  # with the browser's own bars
# With everything unfolded: the page if it scrolls sideways, and each cell that is cut or sticks out.
TOO_WIDE = """() => {
    document.querySelectorAll("details").forEach(it => it.open = true);
    const isWide = it => it.scrollWidth > it.clientWidth || it.getBoundingClientRect().right > innerWidth;
    return [...document.querySelectorAll("html, td, th")].filter(isWide).map(it => it.textContent.slice(0, 40));
}"""


@pytest.fixture
def page():
    """It fails on any error, dialog or request but for the file itself."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page, faults = browser.new_context(offline=True).new_page(), []
        page.on("console", lambda message: faults.append(message.text) if message.type == "error" else None)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda it: None if it.url.endswith("report.html") else faults.append(it.url))
        yield page
        browser.close()
    assert faults == []


def picture(page):
    return page.locator("canvas").evaluate("canvas => canvas.toDataURL()")


def test_names_stay_text_and_findings_and_experiments_are_shown(run, page, project, tmp_path):
    (project / "b.txt").rename(project / f"{MARKUP}.txt")
    (project / "playprobe.yaml").write_text("game: mario\nname: </title></script><b>game\npersonas: [odd]\n")
    said = json.dumps(MARKUP)
    (project / f"{MARKUP}.yaml").write_text(
        f"regions: [{{start: [0, 0], end: [30, 9], name: {said}}}]\ncanvas_notes: [{{at: [3, 2], text: {said}}}]\n"
    )
    (project / "personas").mkdir()
    (project / "personas" / "odd.yaml").write_text("name: '\"><i>odd'\n")
    for kind in ("ablation", "sweep"):
        assert run("experiment", kind, "game", "--generations", "2", "--seeds", "1", "--tag", "<u>tag")[0] == 0
    assert run("report", "game", "--preset", "quick", "-o", "report.html")[0] == 0
    assert str(tmp_path) not in (tmp_path / "report.html").read_text()

    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator("h1")).to_have_text("</title></script><b>game (mario)")
    expect(page.locator(".campaign td a")).to_have_text([f"1. {MARKUP}", "2. a", "3. c"])
    expect(page.locator(".campaign th").nth(-2)).to_have_text('"><i>odd')
    expect(page.locator(".experiment h2")).to_have_text(["GA sweep (<u>tag)", "Sensor ablation (<u>tag)"])
    assert (page.locator("b, i, u").count(), page.locator(".chart").count()) == (0, 4)
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    expect(page.locator(".notes .words")).to_have_text(MARKUP)
    expect(page.locator(".experiment .game")).to_have_text(["mario"] * 2)
    expect(page.locator("#changes")).to_contain_text("There is no baseline")
    page.set_viewport_size(PHONE)
    assert page.evaluate(TOO_WIDE) == []
    page.locator("#level-1 li [data-clip]").first.click()
    expect(page.locator("#player-about")).to_contain_text(MARKUP)
    page.get_by_label("Speed").select_option("4")
    expect(page.locator("output")).to_contain_text("pit at", timeout=60_000)


def test_every_games_replays_play_to_their_ends(run, page, tmp_path, pytestconfig):
    levels = [str(level_paths(game.campaign)[0]) for game in chosen_games(pytestconfig)]
    assert run("report", *levels, "--preset", "quick", "--persona", "speedrunner", "-o", "report.html")[0] == 0
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator(".level")).to_have_count(len(levels))
    expect(page.locator(".campaign td a")).to_have_text([re.compile("^01 ")] * len(levels))
    for level in page.locator(".level").all():
        level.get_by_role("button", name="speedrunner").click()
        expect(page.locator("canvas")).to_be_visible()
        slider = page.get_by_label("Moment")
        expect(slider).not_to_have_value("0")
        slider.press("Home")
        first = picture(page)
        slider.press("End")
        expect(page.locator("output")).to_contain_text("won in")
        assert picture(page) != first
        page.get_by_role("button", name="Close").click()
    page.set_viewport_size(PHONE)
    assert page.evaluate(TOO_WIDE) == []


def test_the_lead_sees_the_news_on_one_screen_and_reads_the_rest_on_a_phone(run, page, project, tmp_path, monkeypatch):
    options = "--preset", "quick", "--persona", "novice"
    (project / "playprobe.yaml").write_text("game: mario\n")
    (project / "long.txt").write_text(course("_" * 150, "     ", "___"))
    (project / "b.txt").write_text(course("_"))
    assert run("check", "game", "--update", *options)[0] == 0
    (project / "b.txt").write_text(course(" " * 14))
    (project / "c.txt").unlink()
    (project / "long.yaml").write_text("targets: {novice: [99%, 100%]}\ncanvas_notes: [{at: [161, 2], text: Mean}]\n")
    (project / "a.yaml").write_text("targets: {novice: [90%, 100%]}\n")
    cards_of = glance.cards_of
    monkeypatch.setattr(glance, "cards_of", lambda levels, *rest: cards_of(levels * 40, *rest))
    assert run("report", "game", *options, "-o", "report.html")[0] == 0
    page.goto((tmp_path / "report.html").as_uri())

    for card, words, link in (
        ("broken", "b Cannot be beaten", "#level-2"),
        ("targets", "long Too hard for novice", "#level-3"),
        ("changes", "b Can no longer be beaten", "#level-2"),
    ):
        expect(page.locator(f"#{card} li a").first).to_contain_text(words)
        expect(page.locator(f"#{card} li a").first).to_have_attribute("href", link)
    expect(page.locator("#summary .count")).to_have_text(["40", "40", "41"])
    expect(page.locator("#missing p")).to_have_text("c In the baseline, but gone")
    expect(page.locator(".level .game")).to_have_text(["mario"] * 3)
    expect(page.locator("#level-1 .players")).to_contain_text("90–100%: met")
    expect(page.locator(".metrics table").first).to_be_hidden()
    assert page.locator("body [title], body title").count() == 0

    for size, strips in (({"width": 1366, "height": 650}, 2), (PHONE, 1)):
        page.set_viewport_size(size)
        assert page.locator("#summary").evaluate("it => it.getBoundingClientRect().bottom") <= size["height"]
        pictures = page.locator("#level-3 .scrolls > svg:visible")
        expect(pictures).to_have_count(strips)
        assert sum(it.bounding_box()["width"] for it in pictures.all()) >= 12 * 180
        pins = [it.bounding_box() for it in page.locator("#level-3 a.label:visible").all()]
        assert len(pins) > 1 and all(it["height"] >= 20 for it in pins)
        assert all(abs(a["x"] - b["x"]) >= 20 or abs(a["y"] - b["y"]) >= 20 for a, b in combinations(pins, 2))
    assert page.evaluate(TOO_WIDE) == []
    expect(page.locator("#broken li:visible")).to_have_count(40)

    page.get_by_label("Show Note A on the picture").click()
    expect(page.locator("#level-3 .scrolled a.note")).to_be_in_viewport()
    watch = page.locator("#level-3").get_by_label("Watch Finding 2")
    watch.press("Enter")
    expect(page.get_by_role("dialog", name="Finding 2 in long (mario)")).to_be_visible()
    expect(page.locator("#player-about")).to_have_text(page.locator("#level-3-finding-2 .words").inner_text())
    page.keyboard.press("Escape")
    expect(page.locator("#player")).to_be_hidden()
    expect(watch).to_be_focused()
