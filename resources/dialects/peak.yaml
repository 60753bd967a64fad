# PEAK. One loader reads its four side-view games, so each accepts every glyph; one that a game has no use for is a
# backdrop, or stone if the loader makes it solid. Only Mario needs physics here: the other games' defaults are PEAK's.
#
# `config` describes its YAML files; levels/peak/vocabulary.py explains the keys. `per` is 32 for pixels, -32 where
# up is negative, 16 for pixels that Mario's engine doubles, and 60 for frames.
games:
  mario:
    has_still_enemies: true
    aliases: [platformer]
    glyphs:
      air: ".H@"
      ground: "#"
      stone: '=%/\([])Un'
      brick: "R"
      backdrop: "ODS*"
      spawn: "P"
      goal: "G"
      coin: "C"
      coin_block: "?LT"
      armour_block: "<"
      flame_block: "F"
      star_block: ">Y"
      hidden_block: "I"
      spikes: "^"
      walker: "E"
      shellback: "k"
      flyer: "K"
      sitter: "MBX"
    physics:
      jump_height: 4.6457
      time_to_apex: 0.4882
      fall_gravity: 1.6033
      fall_cap: 17.1875
      jump_cut: 0.9504
      jump_repeats: true
      coyote_time: 0.0833
      jump_buffer: 0.1
      walk_speed: 9.375
      run_speed: 12.5
      acceleration: 56.875
      walk_effort: 0.989
      friction: 40.625
      skid: 62.5
      air_control: 0.25
      air_friction: 7.8125
      body_width: 1
      body_height: 1
    caveats:
      - {glyphs: "<F", text: "A power-up does not make the player taller here, as it does in PEAK."}
      - {glyphs: "LI", text: "An attempt has one life, so a 1-up block gives a coin."}
      - {glyphs: "T", text: "A brick of many coins gives only one here."}
      - {glyphs: "^", beside: "<F>Y", text: "Spikes kill here whatever the power-up; in PEAK they cost one hit."}
      - {glyphs: "EkK", text: "Enemies keep Playprobe's pace: they walk 2.4 tiles a second, and PEAK's 1.9."}
    platform_caveat: &platforms "Moving platforms hold only from above here; PEAK's are solid on every side."
    config:
      file: game_config.yaml
      names_levels: true
      quantities:
        time_limit: &five_minutes {sets: [time_limit], usual: 300}
        physics.gravity: {sets: [gravity], usual: 1300, per: 32}
        physics.fast_fall_gravity: {sets: [gravity_down], usual: 2000, per: 32}
        physics.friction.ground: {sets: [friction], usual: 1300, per: 32}
        physics.friction.air: {sets: [air_friction], usual: 250, per: 32}
        player.movement.max_walk_speed: {sets: [walk_speed], usual: 150, per: 16}
        player.movement.max_run_speed: {sets: [run_speed], usual: 200, per: 16}
        player.movement.walk_accel: {sets: [walk_acceleration], usual: 900, per: 16}
        player.movement.run_accel: {sets: [acceleration], usual: 910, per: 16}
        player.movement.air_control: {sets: [air_control], usual: 0.25}
        player.jump.min_velocity: {sets: [takeoff], usual: -600, per: -32}
        player.jump.hold_frames: {sets: [hold_time], usual: 17, per: 60}
        player.jump.coyote_frames: {sets: [coyote_time], usual: 5, per: 60}
        player.jump.buffer_frames: {sets: [jump_buffer], usual: 6, per: 60}
      constants: {hold_relief: 0.12}
      unsimulated:
        <<: &side_view
          <<: &every_game
            tile_size: {quiet: [32], why: "Pixels are read at 32 to a tile."}
            fps: {quiet: [60], why: "Games run at 60 frames a second."}
          player.lives: {quiet: [1], why: "An attempt has one life."}
          # PEAK's editor writes these four into sidecars.
          physics.enemies.walk_speed: {quiet: [60], why: &enemies "Enemies cannot be tuned."}
          physics.enemies.gravity_mult: {quiet: [1], why: *enemies}
          physics.enemies.max_fall_speed: {quiet: [550, 600, 760], why: *enemies}
          physics.enemies.patrol_width: {quiet: [96], why: *enemies}
        player.dimensions.width: {quiet: [20, 32], why: &idle "PEAK does not act on it either."}
        player.dimensions.height: {quiet: [32], why: *idle}
        player.jump.max_velocity: {why: "PEAK's Mario takes off at min_velocity."}
      ignored: &cosmetic_and_deep_rl
        [game, screen_width, screen_height, background_color, tileset, scroll, env_cls, module, max_steps,
         observation_space, action_space, reward, episode, init, persona, metrics, render, logging]

  megaman:
    glyphs:
      air: ".@I"
      ground: "#"
      stone: '?<>LF%RTY/\([])Un'
      one_way: "="
      ladder: "H"
      backdrop: "DCS*"
      spawn: "P"
      goal: "G"
      spikes: "^"
      pit: "O"
      gunner: "MEkK"
      bat: "B"
      boss: "X"
    under_a_solid: {pit: backdrop}
    platform_caveat: *platforms
    config:
      file: game_config.yaml
      names_levels: true
      section: [megaman]
      sidecar_sets_physics: true
      boss_glyph: "X"
      quantities:
        time_limit: {sets: [time_limit], usual: 400}
        physics.walk_speed: {sets: [walk_speed], usual: 240, per: 32}
        physics.run_speed: {sets: [run_speed], usual: 320, per: 32}
        physics.accel: {sets: [acceleration, skid], usual: 2800, per: 32}
        physics.friction: &friction {sets: [friction, air_friction], usual: 2600, per: 32}
        physics.friction.ground: *friction
        physics.jump_velocity: {sets: [takeoff], usual: -560, per: -32}
        physics.gravity: {sets: [gravity], usual: 1500, per: 32}
        physics.max_fall_speed: {sets: [fall_cap], usual: 900, per: 32}
        physics.climb_speed: {sets: [climb_speed], usual: 190, per: 32}
        physics.bullet_speed: {sets: [shot_speed], usual: 760, per: 32}
        physics.shot_cooldown: {sets: [shot_cooldown], usual: 0.16}
        physics.max_player_shots: {sets: [most_shots], usual: 3}
        physics.i_frame_duration: {sets: [safe_time], usual: 0.75}
        physics.hp_max: {sets: [health], usual: 28}
        physics.enemies.bullet_speed: {sets: [enemy_shot_speed], usual: 420, per: 32}
        player.dimensions.width: {sets: [body_width], usual: 20, per: 32}
        player.dimensions.height: {sets: [body_height], usual: 28, per: 32}
      unsimulated:
        <<: *side_view
        physics.fast_fall_gravity: {quiet: [1500, 2700], why: "Gravity is the same up and down."}
        physics.friction.air: {quiet: [520, 2600], why: "Friction is the same on the ground and in the air."}
        physics.max_run_speed: {quiet: [320], why: "run_speed sets the speed."}
      ignored: *cosmetic_and_deep_rl

  sonic:
    glyphs:
      air: ".H@I"
      ground: "#"
      stone: "=?<>LF%RTY"
      steep_up: "/"
      steep_down: '\'
      low_up: "("
      high_up: "["
      high_down: "]"
      low_down: ")"
      dip: "U"
      hump: "n"
      spring: "S"
      backdrop: "D*"
      spawn: "P"
      goal: "G"
      ring: "C"
      spikes: "^"
      pit: "O"
      crawler: "EkKMBX"
    platform_caveat: *platforms
    config:
      file: game_config.yaml
      names_levels: true
      section: [sonic]
      quantities:
        time_limit: *five_minutes
        physics.gravity: {sets: [gravity], usual: 1100, per: 32}
        physics.fast_fall_gravity: {sets: [gravity_down], usual: 2000, per: 32}
        physics.friction.ground: {sets: [friction], usual: 600, per: 32}
        player.movement.max_walk_speed: {sets: [walk_speed], usual: 180, per: 32}
        player.movement.max_run_speed: {sets: [run_speed], usual: 380, per: 32}
        player.movement.run_accel: {sets: [acceleration], usual: 600, per: 32}
        player.jump.max_velocity: {sets: [takeoff], usual: -700, per: -32}
        player.jump.min_velocity: {sets: [cut_speed], usual: -520, per: -32}
        player.jump.coyote_frames: {sets: [coyote_time], usual: 6, per: 60}
        player.jump.buffer_frames: {sets: [jump_buffer], usual: 8, per: 60}
        player.dimensions.width: {sets: [body_width], usual: 24, per: 32}
        player.dimensions.height: {sets: [body_height], usual: 32, per: 32}
      constants: {walk_acceleration: 6.25, spring_takeoff: 21.875}
      unsimulated:
        <<: *side_view
        physics.friction.air: {quiet: [0, 100], why: *idle}
        player.movement.walk_accel: {quiet: [200, 480], why: *idle}
        player.movement.air_control: {quiet: [0.4, 2], why: *idle}
        player.jump.hold_frames: {quiet: [20], why: *idle}
      ignored: *cosmetic_and_deep_rl

  meatboy:
    glyphs:
      air: ".H@I"
      ground: "#"
      stone: '=?<>LFRTY/\([])Un'
      crumbling: "%"
      backdrop: "CSEkKMBX"
      spawn: "P"
      goal: "GD"
      saw: "*"
      spikes: "^"
      pit: "O"
    platform_caveat: *platforms
    config:
      file: meatboy_config.yaml
      quantities:
        time_limit_seconds: *five_minutes
        player.width: {sets: [body_width], usual: 18, per: 32}
        player.height: {sets: [body_height], usual: 26, per: 32}
        physics.gravity: {sets: [gravity], usual: 1060, per: 32}
        physics.fast_fall_grav: {sets: [gravity_down], usual: 1060, per: 32}
        physics.max_fall_speed: {sets: [fall_cap], usual: 1400, per: 32}
        movement.walk_accel: {sets: [walk_acceleration], usual: 2600, per: 32}
        movement.run_accel: {sets: [acceleration], usual: 4800, per: 32}
        movement.max_walk_speed: {sets: [walk_speed], usual: 300, per: 32}
        movement.max_run_speed: {sets: [run_speed], usual: 600, per: 32}
        movement.air_control: {sets: [air_control], usual: 1}
        movement.ground_friction: {sets: [friction], usual: 3600, per: 32}
        movement.air_friction: {sets: [air_friction], usual: 300, per: 32}
        movement.skid_decel: {sets: [skid], usual: 7000, per: 32}
        jump.jump_vel: {sets: [takeoff], usual: 480, per: 32}
        jump.cut_vel: {sets: [cut_speed], usual: 150, per: 32}
        jump.coyote_frames: {sets: [coyote_time], usual: 6, per: 60}
        jump.buffer_frames: {sets: [jump_buffer], usual: 6, per: 60}
        wall.slide_max_speed: {sets: [wall_slide_speed], usual: 280, per: 32}
        wall.wall_jump_vy: {sets: [wall_takeoff], usual: 580, per: 32}
        wall.wall_jump_push: {sets: [wall_push], usual: 620, per: 32}
        wall.wall_jump_push_away: {sets: [wall_push_away], usual: 800, per: 32}
        wall.control_lockout_frames: {sets: [wall_jump_lock], usual: 6, per: 60}
      unsimulated:
        <<: *side_view
        jump.max_jumps: {quiet: [1], why: "The player jumps only from a floor or a wall."}
      ignored: *cosmetic_and_deep_rl

  bomberman:
    glyphs:
      air: "."
      wall: "#"
      brick: "?"
      bomb_brick: "C"
      range_brick: "F"
      speed_brick: "S"
      extra_bomb: "c"
      extra_range: "f"
      extra_speed: "s"
      spawn: "P"
      goal: "G"
      hidden_goal: "@"
      drifter: "E"
      chaser: "k"
      hunter: "K"
      ghost: "M"
      wisp: "B"
    caveats:
      - {glyphs: "G@", least: 2, text: "Every exit counts here; in PEAK only the last does."}
    short_row_caveat: "A short row is filled out with floor here; PEAK fills it with wall, and drops a blank one."
    config:
      file: bomberman_config.yaml
      quantities:
        time_limit: {sets: [time_limit], usual: 200}
        player.size: {sets: [body_size], usual: 24, per: 32}
        player.walk_speed: {sets: [walk_speed], usual: 112, per: 32}
        player.sprint_speed: {sets: [run_speed], usual: 168, per: 32}
        player.bombs: {sets: [bombs], usual: 1}
        player.range: &range {sets: [blast_range], usual: 1}
        range: *range
        bomb.fuse_frames: &fuse {sets: [fuse_time], usual: 150, per: 60}
        fuse: *fuse
        bomb.blast_frames: {sets: [flame_time], usual: 30, per: 60}
        enemy_speed: {sets: [enemy_pace], usual: 1}
        requires_clear: {sets: [gated_exit], usual: true}
      unsimulated:
        <<: *every_game
        player.corner_cut: {quiet: [10], why: "How a player slides round corners cannot be tuned."}
        enemies.E.speed: {quiet: [48], why: &pace "A level's enemy_speed scales all kinds together."}
        enemies.k.speed: {quiet: [72], why: *pace}
        enemies.K.speed: {quiet: [112], why: *pace}
        enemies.M.speed: {quiet: [40], why: *pace}
        enemies.B.speed: {quiet: [64], why: *pace}
        enemies.E.chase: {quiet: [0], why: &habits "Each kind of enemy keeps its usual habits."}
        enemies.k.chase: {quiet: [0.5], why: *habits}
        enemies.K.chase: {quiet: [0.9], why: *habits}
        enemies.M.chase: {quiet: [0.3], why: *habits}
        enemies.B.chase: {quiet: [0.2], why: *habits}
        enemies.E.passes_bricks: &stopped {quiet: [false], why: *habits}
        enemies.k.passes_bricks: *stopped
        enemies.K.passes_bricks: *stopped
        enemies.M.passes_bricks: &passes {quiet: [true], why: *habits}
        enemies.B.passes_bricks: *passes
      ignored:
        [scoring, max_steps, bomb.danger_lookahead, enemies.E.name, enemies.k.name, enemies.K.name, enemies.M.name,
         enemies.B.name]
