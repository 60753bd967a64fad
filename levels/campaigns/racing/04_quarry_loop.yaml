version: 1
physics:
  laps: 2
