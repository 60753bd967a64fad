# The Video Game Level Corpus, Super Mario Bros. family. Its files mark neither spawn nor goal.
games:
  mario:
    glyphs:
      air: "-"
      ground: "X"
      brick: "S"
      armour_block: "?"
      coin_block: "Q"
      walker: "E"
      pipe: "[]<>"
      coin: "o"
      cannon: "B"
      stone: "b"
    spawn_defaults_to_left_floor: true
    goal_defaults_to_last_column: true
    goal_fills_its_column: true
