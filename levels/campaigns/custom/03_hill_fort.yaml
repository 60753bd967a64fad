version: 1
physics:
  drop_through: true
