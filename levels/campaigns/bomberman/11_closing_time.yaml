version: 1
physics:
  time_limit: 65
  bombs: 2
  blast_range: 2
