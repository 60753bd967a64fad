version: 1
physics:
  air_jumps: 1
