version: 1
description: Plans for the next piece too, decides and taps quickly, and misdrops one in a hundred.
colour: "#cc79a7"
timing_error_ms: 15
aim_error: 0.12
thinking_ms: 33
lapse_chance: 0.01
haste: 0.6
games:
  tetris: {features: full, path_search: true, look_ahead: true}
