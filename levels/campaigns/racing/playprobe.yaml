version: 1
name: A car on a track
game: racing
levels:
  - 01_sunday_drive.txt  # smooth turns, far apart
  - 02_river_bends.txt  # turns that follow each other
  - 03_market_square.txt  # sharp turns, for which a car must brake
  - 04_quarry_loop.txt  # laps, and gravel
  - 05_the_refinery.txt  # oil, on which there is no braking
  - 06_last_ferry.txt  # a clock
  - 07_old_town.txt  # sharp turns that follow each other
  - 08_black_ice_pass.txt  # all of it, with less grip
