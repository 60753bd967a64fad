version: 1
name: Walls and saws
game: meatboy
levels:
  - 01_warm_up.txt
  - 02_the_chimney.txt
  - 03_nail_shaft.txt
  - 04_first_cut.txt
  - 05_leap_and_cling.txt
  - 06_rotten_boards.txt
  - 07_the_drop.txt
  - 08_pendulums.txt
  - 09_no_second_chance.txt
  - 10_hanging_posts.txt
  - 11_the_mill.txt
