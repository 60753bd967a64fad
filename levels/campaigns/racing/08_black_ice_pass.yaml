version: 1
physics:
  time_limit: 76
  grip: 2.3
  braking: 1.8
