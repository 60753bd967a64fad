version: 1
name: Coins for two
game: tileworld
physics:  # half the usual pace, which a person can keep up with
  time_limit: 30
  speed: 5
  most_coins: 8
  shortest_life: 3
  longest_life: 7
  collision_penalty: 25
levels:
  - 01_front_lawn.txt  # gather coins before they go
  - 02_wishing_well.txt  # one rich patch, and two players on it
  - 03_kitchen_garden.txt  # walls to walk round
  - 04_garden_gate.txt  # one start, and paths with few places to pass
  - 05_mayflies.txt  # coins that are soon gone
  - 06_second_thoughts.txt  # a maze, in which bots pay for thinking
  - 07_allotments.txt  # beds far apart, which no line shares out well
  - 08_harvest_moon.txt  # faster, with dearer collisions
