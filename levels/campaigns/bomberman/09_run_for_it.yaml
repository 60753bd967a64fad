version: 1
physics:
  gated_exit: false
  enemy_pace: 1.15
