"""The moves that a hero can have, a file each. The order is that in which their steps run."""

from engines.sideview.abilities import (
    air_jumps,
    auto_run,
    crawl,
    dash,
    drop_through,
    ladders,
    ledges,
    momentum,
    spin,
    swim,
    walls,
)

ABILITIES = (
    auto_run.AUTO_RUN,
    ledges.LEDGES,
    dash.AIR_DASH,
    swim.SWIM,
    ladders.LADDERS,
    drop_through.DROP_THROUGH,
    walls.WALLS,
    air_jumps.AIR_JUMPS,
    spin.SPIN,
    crawl.CRAWL,
    momentum.MOMENTUM,
)
