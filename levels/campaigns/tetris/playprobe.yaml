version: 1
name: Falling blocks
game: tetris
levels:
  - 01_the_bowl.txt  # fill rows
  - 02_the_chimney.txt  # a narrow board
  - 03_old_mine.txt  # dig: only the garbage counts
  - 04_no_bars_held.txt  # wells, and no I to fill them
  - 05_under_the_eaves.txt  # slide pieces under overhangs
  - 06_sand_glass.txt  # a clock
  - 07_rockfall.txt  # pieces that fall fast
  - 08_snake_pit.txt  # all at once, with more S and Z than anyone wants
