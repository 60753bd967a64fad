# The Mario AI Framework. An attempt here has one life, so its 1-up blocks give a coin.
games:
  mario:
    glyphs:
      air: "-"
      spawn: "M"
      goal: "F"
      ground: "X"
      stone: "#Db"
      one_way: "%"
      backdrop: "|"
      brick: "S"
      coin_block: "Q!CL"
      armour_block: "?@U"
      hidden_block: "21"
      coin: "o"
      pipe: "t<>[]"
      biter_pipe: "T"
      cannon: "*B"
      walker: "gE"
      shellback: "k"
      wary_shellback: "r"
      spiky: "y"
      hopping_walker: "G"
      hopping_shellback: "KR"
      hopping_spiky: "Y"
    variants:
      - {glyph: "*", tile: stone, under: "*", reach: 2}  # only the top of a stack fires
      - {glyph: "T", tile: pipe, under: "tT", unless_beside: "tT"}  # a plant needs the mouth of a pipe two tiles wide
    spawn_defaults_to_left_floor: true
    goal_defaults_to_last_column: true
    goal_fills_its_column: true
