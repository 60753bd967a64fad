version: 1
name: Run and jump
game: mario
levels:
  - 01_first_steps.txt  # jump onto things
  - 02_mind_the_gap.txt  # and over pits
  - 03_company.txt  # enemies that walk
  - 04_thorn_garden.txt  # spikes
  - 05_up_and_over.txt  # a climb that turns back on itself, with springs
  - 06_ferry_crossing.txt  # moving platforms
  - 07_crossfire.txt  # enemies that fly, bite and shoot
  - 08_leap_of_faith.txt  # sprint jumps onto narrow ledges
