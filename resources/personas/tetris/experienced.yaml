version: 1
description: Reads the whole surface, slides and tucks pieces, and misdrops one in fifty.
colour: "#e69f00"
timing_error_ms: 35
aim_error: 0.3
thinking_ms: 50
lapse_chance: 0.02
haste: 0.1
games:
  tetris: {features: full, path_search: true, look_ahead: false}
