"""How findings name their places."""

from tests.building import MARIO, env, prober


def test_only_jumps_that_share_a_column_are_named_with_their_rows(context):
    level = env((MARIO.campaign / "03_company.txt").read_text())  # a ledge ends above the edge of the pit at column 62
    findings = prober(context, "newcomer", "novice", preset="standard").probe(level).findings
    named = {(it.x, it.y): it.text for it in findings if it.kind == "deaths" and it.jump}
    assert ("column 62, row 6" in named[62, 6], "column 62, row 10" in named[62, 10]) == (True, True)
    assert "row" not in named[81, 10]
