version: 1
description: Reacts in about 100 ms, and takes some risk for a good time.
colour: "#e69f00"
timing_error_ms: 25
aim_error: 0.3
thinking_ms: 83
lapse_chance: 0.02
haste: 0.4
games:
  racing: {reaction_ms: 55}
