version: 1
physics:
  time_limit: 50
  bombs: 2
  blast_range: 2
