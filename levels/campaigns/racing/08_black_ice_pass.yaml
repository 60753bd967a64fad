version: 1
physics:
  time_limit: 72
  grip: 2
  braking: 1.8
