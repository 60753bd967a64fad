version: 1
description: Reacts in about 130 ms, steers unsteadily, and only wants to get round.
colour: "#56b4e9"
timing_error_ms: 35
aim_error: 0.5
thinking_ms: 100
lapse_chance: 0.05
haste: 0.1
games:
  racing: {reaction_ms: 80}
