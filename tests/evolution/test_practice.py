from dataclasses import replace

from evolution.analysis.metrics import metrics_of
from evolution.settings.personas import Persona
from tests.building import course, env, prober

GAP = " " * 5


def test_a_persona_that_plays_at_first_sight_does_not_practise(context):
    level, probes = env(course(GAP)), replace(prober(context), personas=[Persona(name="new", first_sight=True)])
    result = probes.probe(level).personas["new"]
    assert [section.curves for section in result.sections] == [[]] * len(result.sections)
    assert metrics_of(result, level.level).learning_gain is None
