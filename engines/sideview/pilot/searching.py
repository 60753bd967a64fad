"""Looks for a better manoeuvre than the route's own, by random shooting and hill climbing."""

from engines.compiling import inner, outlined
from engines.records import assign
from engines.rng import Rng, below, chance, normal
from engines.sideview.data import JUMP, LEFT, ON_FOOT, RIGHT, SPRINT
from engines.sideview.pilot.cockpit import APPROACHING, BEST, CANDIDATE, LEAPING, MIND, PLANNED, Manoeuvre
from engines.sideview.pilot.judging import Situation, judge
from engines.sideview.pilot.steering import WALK_FRAMES, restart
from engines.sideview.plans import PLANS, RUNNING
from engines.sideview.scripts import AT_ONCE, retime

PLAN_COUNT = len(PLANS)
TIMING_SPREAD, TAKEOFF_SPREAD = 3.5, 0.6  # frames, tiles
LONGEST_WAIT, LONGEST_NUDGE = 30, 30  # frames
MOST_RUN_UP, FARTHEST_TAKEOFF = 6, 4  # tiles
STEERS = 0, LEFT, RIGHT


@inner
def _vary(manoeuvre: Manoeuvre, rng: Rng) -> None:
    """Change one or two things that are still to come."""
    script = manoeuvre.script
    begun = int(manoeuvre.frame) if manoeuvre.phase == LEAPING else 0
    for _ in range(1 + below(rng, 2)):
        choice = below(rng, 4 if begun else 8)
        if choice <= 1:
            hold = below(rng, script.count)
            if script.ends[hold] > begun:
                retime(script, hold, max(round(TIMING_SPREAD * normal(rng)), begun - int(script.ends[hold])))
        elif choice <= 3:
            manoeuvre.nudge, manoeuvre.nudge_from = (
                STEERS[below(rng, 3)],
                begun + below(rng, 2) * below(rng, 2 * LONGEST_NUDGE),
            )
            manoeuvre.nudge_until = manoeuvre.nudge_from + 4 + below(rng, LONGEST_NUDGE)
        elif choice <= 5 and script.stance == ON_FOOT:
            manoeuvre.takeoff_x += TAKEOFF_SPREAD * normal(rng)
        elif choice == 6 and script.stance == ON_FOOT:
            manoeuvre.run_up = below(rng, 4 * MOST_RUN_UP) / 4
        else:
            manoeuvre.wait = below(rng, 1 + below(rng, LONGEST_WAIT))


@inner
def _take_any_script(manoeuvre: Manoeuvre, situation: Situation, rng: Rng) -> None:
    """At the route's take-off, at a spot nearby, or at once."""
    scripts, body = situation.guide.scripts, situation.cockpit.states[MIND].hero.body
    had_leap = manoeuvre.has_leap and manoeuvre.phase == APPROACHING
    row = below(rng, PLAN_COUNT if chance(rng, 0.45) else len(scripts))
    assign(manoeuvre.script, scripts[row])
    manoeuvre.sprints = manoeuvre.script.gait == RUNNING
    if had_leap and chance(rng, 0.4):
        return
    restart(manoeuvre, APPROACHING, WALK_FRAMES)
    manoeuvre.has_leap = manoeuvre.is_lined_up = True
    if chance(rng, 0.5 if situation.cockpit.memory.is_chasing else 0.25):
        manoeuvre.heading = -manoeuvre.heading
    if body.grounded and manoeuvre.script.stance == ON_FOOT and chance(rng, 0.65):
        manoeuvre.takeoff_x = body.x + manoeuvre.heading * (below(rng, 6 * FARTHEST_TAKEOFF) / 4 - FARTHEST_TAKEOFF / 2)
    elif manoeuvre.is_at_a_place and manoeuvre.script.actions[0] & JUMP:
        manoeuvre.script.stance = AT_ONCE  # as soon as jump can be pressed again
    else:
        manoeuvre.phase = LEAPING
        if not manoeuvre.is_at_a_place:
            manoeuvre.frame = below(rng, max(int(manoeuvre.script.last_press), LONGEST_NUDGE))
    if situation.belief.forbidden & SPRINT:
        manoeuvre.sprints = False


@inner
def consider(situation: Situation) -> bool:
    """Make the candidate the best, if it is. True if the best is sure to gain ground."""
    manoeuvres = situation.cockpit.manoeuvres
    candidate, best = manoeuvres[CANDIDATE], manoeuvres[BEST]
    judge(situation, CANDIDATE, best.score)
    if candidate.score < best.score:
        assign(manoeuvres[BEST], manoeuvres[CANDIDATE])
    return bool(best.is_sure)


@outlined
def search(situation: Situation, rng: Rng, candidates: int) -> bool:
    """True as soon as the best is sure to gain ground."""
    manoeuvres = situation.cockpit.manoeuvres
    for _ in range(candidates):
        origin = BEST if chance(rng, 0.35) and manoeuvres[BEST].has_leap else PLANNED
        assign(manoeuvres[CANDIDATE], manoeuvres[origin])
        candidate = manoeuvres[CANDIDATE]
        if candidate.has_leap and not candidate.halts and (origin == BEST or chance(rng, 0.55)):
            _vary(candidate, rng)
        else:
            candidate.halts = False
            _take_any_script(candidate, situation, rng)
            if candidate.script.winds_up and situation.waypoints[candidate.node].is_timed:
                continue  # its many presses each slip, so the moment is often missed
        if consider(situation):
            return True
    return False
