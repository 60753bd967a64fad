version: 1
physics:
  time_limit: 60
  line_target: 6
  dig: true
  piece_rule: snakes
  fall_speed: 7.5
