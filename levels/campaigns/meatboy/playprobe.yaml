version: 1
name: Walls and saws
game: meatboy
levels:
  - 01_warm_up.txt
  - 02_the_chimney.txt
  - 03_leap_and_cling.txt
  - 04_first_cut.txt
  - 05_rotten_boards.txt
  - 06_nail_shaft.txt
  - 07_pendulums.txt
  - 08_hanging_posts.txt
  - 09_the_drop.txt
  - 10_no_second_chance.txt
  - 11_the_mill.txt
