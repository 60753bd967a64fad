version: 1
description: Each player heads straight for the nearest coin in its half, and jiggles at a wall.
colour: "#56b4e9"
timing_error_ms: 0
aim_error: 0
thinking_ms: 10
lapse_chance: 0
games:
  tileworld:
    team: reactive
