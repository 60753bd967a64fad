"""How much of a finding is left in another version of its level."""

from math import dist

import numpy as np

from engines.environment import Environment
from evolution.analysis.findings import NEARBY
from evolution.analysis.intent import is_placed
from evolution.analysis.statistics import difficulty_of
from evolution.results.model import Finding, ProbeResult
from levels.shapes import Cell

FAILURE_KINDS = frozenset({"deaths", "collision", "ability", "what-if"})  # those that are a matter of degree


def cells_of(finding: Finding) -> list[Cell]:
    """Where it begins and ends."""
    return [(finding.x, finding.y), *finding.cells[:1], *([finding.jump.landing] if finding.jump else [])]


def is_local(finding: Finding, env: Environment) -> bool:
    """What happened earlier in a run has no part in it."""
    return is_placed(finding, env) and not any(it.builds_up for it in env.game.causes if it.name == finding.cause)


def near(finding: Finding, result: ProbeResult, env: Environment) -> list[Finding]:
    """Those of the result that are of its kind and at its place."""
    kinds = FAILURE_KINDS if finding.kind in FAILURE_KINDS else {finding.kind}
    alike = [it for it in result.findings if it.kind in kinds]
    if not is_placed(finding, env):
        return [it for it in alike if it.cause == finding.cause]
    own = cells_of(finding)[:2]
    return [it for it in alike if any(dist(one, other) <= NEARBY for one in own for other in cells_of(it)[:2])]


def _apart(one: Finding, other: Finding) -> float:
    ends = ((it.cells or [(it.x, it.y)])[0] for it in (one, other))
    return dist((one.x, one.y), (other.x, other.y)) + dist(*ends) + (one.cause != other.cause)


def heirs(finding: Finding, before: ProbeResult, after: ProbeResult, env: Environment) -> list[Finding]:
    """What it has become: those near it that are more like it than like any of its neighbours."""
    neighbours = [it for it in before.findings if it.kind == finding.kind and _apart(it, finding)]
    return [
        it
        for it in near(finding, after, env)
        if not is_placed(finding, env) or all(_apart(it, finding) <= _apart(it, other) for other in neighbours)
    ]


def failure_rate(findings: list[Finding], persona: str) -> float:
    """Of the persona's runs that come to them."""
    return 1 - float(np.prod([1 - share.rate for it in findings for share in it.shares if share.persona == persona]))


def burden(finding: Finding, result: ProbeResult, persona: str) -> float:
    """What it adds to the persona's difficulty. One that counts no runs stands for all of that."""
    if finding.shares:
        return difficulty_of(1 - failure_rate([finding], persona))
    return result.personas[persona].difficulty or 0
