version: 1
physics:
  air_dash_directions: 8
  air_dash_rise: 6
  regrow_time: 2
