version: 1
name: Bombs in a maze
game: bomberman
levels:
  - 01_the_long_way.txt  # walk, and take the corners
  - 02_knock_twice.txt  # bomb a brick, and take cover
  - 03_buried_door.txt  # an exit under a brick
  - 04_the_quarry.txt  # power-ups, and blasts that reach farther
  - 05_night_watch.txt  # enemies, which keep the exit shut
  - 06_followed.txt  # enemies that chase
  - 07_haunted_cellar.txt  # enemies that come through bricks
  - 08_short_fuse.txt  # less time to take cover
  - 09_run_for_it.txt  # hunters, and an exit that is open from the start
  - 10_marsh_lights.txt  # quick enemies that no brick holds
  - 11_closing_time.txt  # a clock
  - 12_the_kennels.txt  # hunters that must be killed
  - 13_full_house.txt  # every kind at once
  - 14_last_light.txt  # and all of them faster
