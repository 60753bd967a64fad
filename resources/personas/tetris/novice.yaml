version: 1
description: Minds only height, lines and holes, drops pieces straight, is slow to decide, and misdrops one in twenty.
colour: "#56b4e9"
timing_error_ms: 60
aim_error: 0.5
thinking_ms: 100
lapse_chance: 0.05
haste: 0.05
games:
  tetris: {features: basic, path_search: false, look_ahead: false}
