version: 1
physics:
  line_target: 7
  dig: true
