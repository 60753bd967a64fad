version: 1
physics:
  line_target: 25
  fall_speed: 15
  lock_delay: 0.3
