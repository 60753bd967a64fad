version: 1
physics:
  line_target: 6
  fall_speed: 1.5
