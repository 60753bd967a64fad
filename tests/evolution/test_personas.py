import numpy as np
import pytest

from evolution.probing.persona_files import choose_personas
from evolution.routes import pretraining
from evolution.routes.habits import habits_of
from evolution.routes.pretrained import untrained_policy
from evolution.settings.personas import load_persona, save_persona
from levels.errors import InputError
from levels.project import Project
from tests.building import MARIO


def project_with(folder, persona, options="personas: [kid, novice]\n"):
    (folder / "personas").mkdir()
    (folder / "personas" / "kid.yaml").write_text(persona)
    (folder / "playprobe.yaml").write_text(options)
    return Project.load(folder)


def test_a_project_defines_and_chooses_its_personas(tmp_path):
    kid, novice = choose_personas(MARIO, project=project_with(tmp_path, "timing_error_ms: 90\nnever: [sprint]\n"))
    assert (kid.name, kid.timing_error_ms, habits_of(kid, MARIO).forbidden, novice.timing_error_ms) == (
        "kid",
        90,
        8,
        60,
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("never: [sprnt]", "kid.yaml:1:9: .* Did you mean 'sprint'"),
        ("timing_error_ms: 9000", "kid.yaml:1:1: timing_error_ms"),
        ("games: {maro: {}}", "kid.yaml:1:9: .* Did you mean 'mario'"),
        ("games: {mario: {grip: 1}}", "kid.yaml:1:17: 'grip' is not a setting"),
        ("never: [jump]\nalways: [jump]", "both never and always"),
    ],
)
def test_a_bad_persona_is_explained(tmp_path, text, words):
    with pytest.raises(InputError, match=words):
        choose_personas(MARIO, project=project_with(tmp_path, text))


def test_saving_a_persona_keeps_its_comments(tmp_path):
    path = tmp_path / "kid.yaml"
    path.write_text("# my niece\ntiming_error_ms: 90\n")
    edited = load_persona(path).model_copy(update={"never": ("sprint",), "colour": "#112233"})
    save_persona(path, edited)
    assert (load_persona(path), path.read_text()[:10]) == (edited, "# my niece")


def test_pretraining_teaches_an_untrained_policy_to_get_somewhere(context):
    schooled, random = pretraining.pretrain(MARIO, None, 60, context), np.random.default_rng(9)
    genomes = np.array([untrained_policy(MARIO), schooled])
    before, after = np.mean(
        [it.score(genomes, it.starts(2, random)).fitness for it in pretraining.curriculum(MARIO, random, 12)], axis=0
    )
    assert after > before + 0.1
