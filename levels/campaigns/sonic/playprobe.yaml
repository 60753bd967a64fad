version: 1
name: Speed and slopes
game: sonic
physics:
  spring_height: 11
levels:
  - 01_dune_run.txt
  - 02_scorpion_flats.txt
  - 03_springboards.txt
  - 04_burrows.txt
  - 05_the_chasms.txt
  - 06_needle_rocks.txt
  - 07_sandstorm.txt
