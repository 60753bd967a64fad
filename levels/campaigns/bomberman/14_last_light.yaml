version: 1
physics:
  enemy_pace: 1.3
