version: 1
physics:
  line_target: 16
  piece_rule: no_bars
  fall_speed: 3
