version: 1
physics:
  gated_exit: false
