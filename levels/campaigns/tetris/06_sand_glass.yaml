version: 1
physics:
  time_limit: 42
  line_target: 16
  fall_speed: 3
