version: 1
name: Run and gun
game: megaman
levels:
  - 01_night_shift.txt
  - 02_sentries.txt
  - 03_rung_to_rung.txt
  - 04_the_furnace.txt
  - 05_the_belfry.txt
  - 06_conveyors.txt
  - 07_meltdown.txt
