version: 1
physics:
  line_target: 18
