version: 1
name: Run and gun
game: megaman
levels:
  - 01_night_shift.txt
  - 02_sentries.txt
  - 03_the_belfry.txt
  - 04_rung_to_rung.txt
  - 05_conveyors.txt
  - 06_the_furnace.txt
  - 07_meltdown.txt
