version: 1
name: Walls and saws
game: meatboy
levels:
  - 01_warm_up.txt
  - 02_the_chimney.txt
  - 03_nail_shaft.txt
  - 04_first_cut.txt
  - 05_the_drop.txt
  - 06_leap_and_cling.txt
  - 07_rotten_boards.txt
  - 08_no_second_chance.txt
  - 09_pendulums.txt
  - 10_hanging_posts.txt
  - 11_the_mill.txt
