version: 1
physics:
  fuse_time: 1.25
  blast_range: 3
