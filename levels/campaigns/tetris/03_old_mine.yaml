version: 1
physics:
  line_target: 6
  dig: true
