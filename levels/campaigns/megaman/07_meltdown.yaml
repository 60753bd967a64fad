version: 1
physics:
  boss_health: 36
