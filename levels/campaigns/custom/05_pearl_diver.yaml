version: 1
win: collect_all_then_goal
legend:
  F: pike
enemies:
  pike: {behaviour: fly, path: [[5, 0]], speed: 2, beaten_by: [], looks_like: bat}
