version: 1
name: A bag of tricks
game: custom
physics:
  jump_height: 3.3
  time_to_apex: 0.36
  walk_speed: 7
  run_speed: 9.5
  acceleration: 55
  air_control: 0.9
  air_friction: 30
levels:
  - 01_second_wind.txt
  - 02_bell_tower.txt
  - 03_hill_fort.txt
  - 04_cold_storage.txt
  - 05_pearl_diver.txt
  - 06_the_locksmith.txt
  - 07_four_rooms.txt
  - 08_metronome.txt
  - 09_wasp_ferry.txt
  - 10_skyline.txt
