version: 1
game: smoky
name: Hold your breath
