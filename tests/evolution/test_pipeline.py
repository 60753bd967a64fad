"""Every method goes through one pipeline, which yields each stage as it has it."""

import pytest

from evolution.jobs import Generation
from evolution.probing.pipeline import solve
from evolution.registry import method_of
from evolution.results.store import Store
from evolution.settings.presets import PRESETS, Classic
from evolution.warm_up import _sample
from tests.building import course, env, prober


@pytest.mark.parametrize("preset", ["quick", "classic"])
def test_the_verdict_comes_before_any_learning_and_the_final_result_agrees_with_it(any_game, context, preset):
    heard, level = [], _sample(any_game)
    context.listener = heard.append
    probing = prober(context, method_of(any_game).usual_personas[-1], preset=preset, game=any_game)
    probing.preset = probing.preset.model_copy(
        update={"attempts": 40, "classic": probing.preset.classic and Classic(generations=2, seeds=(1,))}
    )
    stages = probing.stages(level)
    first = next(stages)
    assert (first.stage, first.solution.verdict, first.result) == ("verdict", "beatable", None)
    assert not any(isinstance(news, Generation) for news in heard)
    (final,) = stages
    assert (final.stage, final.result.verdict, final.result.solution.win.wins(level)) == ("final", "beatable", True)
    shares = [news.share for news in heard if not isinstance(news, Generation)]
    assert (shares, shares[-1]) == (sorted(shares), 1)
    assert [it.stage for it in probing.stages(level)] == ["verdict", "final"]


def test_a_level_is_solved_once_whoever_asks(context, monkeypatch):
    level, budgets, method = env(course("   ")), [], type(method_of(env(course()).game))
    real = method.solutions
    monkeypatch.setattr(method, "solutions", staticmethod(lambda *given: budgets.append(given[1]) or real(*given)))
    solve(level, PRESETS["quick"].solver_steps, context, Store())
    digest = prober(context, "novice").probe(level).digest
    prober(context, "speedrunner", seed=1).probe(level)
    assert len(budgets) == 1
    assert (prober(context, "novice", fresh=True).probe(level).digest, len(budgets)) == (digest, 2)
