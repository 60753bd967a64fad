version: 1
description: Each player finds a path to the nearest coin in its half with A*, and they give way.
colour: "#e69f00"
timing_error_ms: 0
aim_error: 0
thinking_ms: 10
lapse_chance: 0
games:
  tileworld:
    team: partitioned
