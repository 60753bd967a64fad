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
    # Fitted to recordings of the framework at 30 frames a second; docs/fit.md has the errors.
    physics:
      camera_width: 16
      camera_height: 16
      jump_height: 4.162
      time_to_apex: 0.2658
      fall_gravity: 1.5
      fall_cap: 36.28
      fall_easing: 0.9783
      jump_cut: 0.4833
      cut_speed: 11.81
      jump_buffer: 0.017
      walk_speed: 10.24
      run_speed: 20.41
      acceleration: 70.82
      friction: 72.34
      skid: 73.55
      air_control: 0.9763
      air_friction: 70.4
      easing: 1
      # From its source. It reads the buttons once in two of our frames, so a press can be one of ours late.
      coyote_time: 0.017
      body_width: 0.5
      body_height: 0.75
      enemy_turn_range: 1.01
    variants:
      - {glyph: "*", tile: stone, under: "*", reach: 2}  # only the top of a stack fires
      - {glyph: "T", tile: pipe, under: "tT", unless_beside: "tT"}  # a plant needs the mouth of a pipe two tiles wide
    spawn_defaults_to_left_floor: true
    goal_defaults_to_last_column: true
    goal_fills_its_column: true
