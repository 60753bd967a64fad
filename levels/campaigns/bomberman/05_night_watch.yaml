version: 1
physics:
  blast_range: 2
