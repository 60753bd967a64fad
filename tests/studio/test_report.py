"""The report, in Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from levels.project import level_paths
from tests.conftest import chosen_games

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = [pytest.mark.usefixtures("warm"), pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")]

MARKUP = "<img src=x onerror=alert(1)> $a$ &amp; {{ 7 }}"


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
    (project / "personas").mkdir()
    (project / "personas" / "odd.yaml").write_text("name: '\"><i>odd'\n")
    for kind in ("ablation", "sweep"):
        assert run("experiment", kind, "game", "--generations", "2", "--seeds", "1", "--tag", "<u>tag")[0] == 0
    assert run("report", "game", "--preset", "quick", "-o", "report.html")[0] == 0
    assert str(tmp_path) not in (tmp_path / "report.html").read_text()

    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator("h1")).to_have_text("</title></script><b>game (mario)")
    expect(page.locator(".campaign td a")).to_have_text([MARKUP, "a", "c"])
    expect(page.locator(".campaign th").nth(-2)).to_have_text('"><i>odd')
    expect(page.locator(".experiment h2")).to_have_text(["GA sweep (<u>tag)", "Sensor ablation (<u>tag)"])
    assert (page.locator("b, i, u").count(), page.locator(".chart").count()) == (0, 4)
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    page.locator("#level-1 li button").first.click()
    page.get_by_label("Speed").select_option("4")
    expect(page.locator("#level-1 output")).to_contain_text("pit at", timeout=60_000)


def test_every_games_replays_play_to_their_ends(run, page, tmp_path, pytestconfig):
    levels = [str(level_paths(game.campaign)[0]) for game in chosen_games(pytestconfig)]
    assert run("report", *levels, "--preset", "quick", "--persona", "speedrunner", "-o", "report.html")[0] == 0
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator(".level")).to_have_count(len(levels))
    for level in page.locator(".level").all():
        level.get_by_role("button", name="speedrunner").click()
        expect(level.locator("canvas")).to_be_visible()
        slider = page.get_by_label("Moment")
        expect(slider).not_to_have_value("0")
        slider.press("Home")
        first = picture(page)
        slider.press("End")
        expect(level.locator("output")).to_contain_text("won in")
        assert picture(page) != first
