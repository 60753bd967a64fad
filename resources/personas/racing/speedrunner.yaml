version: 1
description: Reacts in about 70 ms, steers precisely, and cares for little but the time.
colour: "#cc79a7"
timing_error_ms: 15
aim_error: 0.15
thinking_ms: 67
lapse_chance: 0.01
haste: 0.9
games:
  racing: {reaction_ms: 35}
