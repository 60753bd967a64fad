version: 1
description: Both players go anywhere, and choose coins by evolved weights that heed the partner.
colour: "#cc79a7"
timing_error_ms: 0
aim_error: 0
thinking_ms: 10
lapse_chance: 0
games:
  tileworld:
    team: evolved
