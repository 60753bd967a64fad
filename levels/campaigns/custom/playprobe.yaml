version: 1
game: custom
