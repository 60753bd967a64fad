version: 1
physics:
  time_limit: 51
