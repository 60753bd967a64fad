version: 1
physics:
  block_period: 3
  block_share: 0.7
