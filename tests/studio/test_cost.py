"""What a level costs and what practice is worth, wherever they are shown."""

import pytest
from PySide6.QtTest import QTest

from evolution.analysis.first_tries import first_try_of, practised_sections
from evolution.results.model import Cost, Curve, Exam, PersonaResult, SectionResult
from evolution.settings.personas import Persona
from studio import cost_wording
from studio.panels.cost_line import CostLine
from tests.building import course
from tests.studio.conftest import LEFT

GAP = course("_" * 20, "     ", "_" * 20)  # at columns 32 to 36


def exams(*passes):
    return [Exam(generation=3 * number, tries=100, passes=it) for number, it in enumerate(passes)]


def test_a_first_try_allows_for_an_exam_that_is_easier_than_the_level():
    assert first_try_of([exams(20, 70), exams(40)], pass_rate=0.55) == pytest.approx(0.3)
    assert first_try_of([exams(80, 80)], pass_rate=0.6) == pytest.approx(0.7)
    assert first_try_of([[Exam(generation=0, tries=0, passes=0)]], pass_rate=0.6) is None


@pytest.mark.parametrize(("first_try", "text"), [(0.3, "30% → 60%"), (0.55, "55% ≈ 60%")])
def test_only_a_real_change_gets_an_arrow(first_try, text):
    curves = [Curve.model_construct(exams=exams(0))]
    section = SectionResult.model_construct(
        label="", entry=(0, 0), exit=(9, 0), weight=1, pass_rate=0.6, first_try=first_try, curves=curves
    )
    result = PersonaResult.model_construct(persona=Persona(), attempts=100, sections=[section])
    assert [cost_wording.first_and_practised(it) for it in practised_sections(result)] == [text]
    assert practised_sections(result.model_copy(update={"persona": Persona(first_sight=True)})) == []


def test_the_level_marks_only_the_hardest_section_and_those_that_practice_changes():
    curves, rates = [Curve.model_construct(exams=exams(0))], [(0.3, 0.7), (0.8, 0.8), (0.5, 0.5), (1, 1)]
    sections = [
        SectionResult.model_construct(
            label="", entry=(x, 5), exit=(x + 1, 5), weight=1, pass_rate=last, first_try=first, curves=curves
        )
        for x, (first, last) in enumerate(rates)
    ]
    result = PersonaResult.model_construct(persona=Persona(), attempts=100, sections=sections)
    assert [it.text for it in cost_wording.practice_marks([result])] == [
        "30% → 70% pass with practice",
        "50% pass with practice",
    ]


def test_costs_in_words():
    costs = (4, 0), (300, 2.34), (1e9, 1e8), (None, None)
    words = [cost_wording.to_finish(Cost(seconds=seconds, deaths=deaths, costliest=None)) for seconds, deaths in costs]
    assert words == ["4 s, no failures", "5 min, 2.3 failures", "over 100 h", "never finished"]


def test_the_window_leads_to_the_costliest_stretch_and_shows_practice(designer):
    designer.options.choose("personas", ("novice", "newcomer"))
    designer.open(GAP)
    designer.probe()
    designer.playback.stop()
    QTest.mouseClick(designer.panel("verdict").findChildren(CostLine)[0], LEFT)
    (left, _), (right, _) = designer.results.highlight.cells
    assert left < 32 < 36 < right

    (mark,), shown = designer.results.practice_marks, designer.pixels()
    designer.window.commands["practice"].trigger()
    point = designer.canvas.camera.point((mark.left + mark.right) / 2, mark.y).toPoint()
    assert (mark.left, (designer.pixels() != shown)[point.y(), point.x()].any()) == (left + 0.5, True)

    fitness = designer.panel("fitness")
    assert fitness.note.text() == "newcomer plays at first sight, so it has no practice."
    (hard,) = [it for it in practised_sections(designer.results.personas[0]) if it.is_hard]
    *_, firsts, lasts = fitness.plot.listDataItems()
    assert (firsts.yData.min(), lasts.yData.min()) == (hard.first_try, hard.pass_rate)
    fitness.plot.clicked.emit(34, hard.pass_rate)
    assert (fitness.sections.currentText(), fitness.plot.listDataItems()[0].xData[0]) == (hard.label, 0)


def test_commands_and_the_report_give_the_cost(run, answer, tmp_path):
    (tmp_path / "gap.txt").write_text(GAP)
    options = "--game", "mario", "--preset", "quick", "--persona", "novice"
    novice = answer("probe", "gap.txt", *options)["levels"][0]["personas"]["novice"]
    assert novice["deaths_to_finish"] == pytest.approx(1 / novice["clear_rate"] - 1)
    words = f"{novice['seconds_to_finish']:.0f} s, {novice['deaths_to_finish']:.1f} failures"
    assert f"{words}   {novice['costliest_section']['label']}" in run("probe", "gap.txt", *options)[1]

    levels = answer("campaign", "gap.txt", "easy.txt", *options, "-o", "report.html")["campaigns"][0]["levels"]
    total = sum(it["personas"]["novice"]["seconds_to_finish"] for it in levels)
    page = (tmp_path / "report.html").read_text("utf-8")
    assert (page.count(f">{words}<"), f"To finish every level: novice {total:.0f} s" in page) == (2, True)
    assert "<th>First try</th>" in page
