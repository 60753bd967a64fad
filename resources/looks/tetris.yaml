# Pixel art, 16 pixels to a tile; see docs/architecture.md for the format.
# Glazed tiles dropped into a brass-bound shaft, on top of rubble.
version: 1
sky: ["#1c2233", "#262c42"]
hills: false
margin: [1, 4, 4, 1]  # for the walls, the entering piece and the next one
palette:
  k: "#10131f"
  w: "#f4f6fb"
  A: "#a3a9b5"
  B: "#757c8c"
  C: "#4d5364"
  D: "#f0d08c"
  E: "#c09552"
  F: "#7a5833"
  G: "#ffd0d0"
  H: "#f23f4f"
  K: "#9c1f35"
  x: "#0c0f1a90"
  y: "#ffffff14"
  z: "#f2635f90"
  W: "#ffffffd0"
  V: "#ffffff58"
  a: "#b8f4ee"
  b: "#45c8c0"
  c: "#23868f"
  d: "#fff1b8"
  e: "#f2c94c"
  f: "#b3832a"
  g: "#f8c4e6"
  h: "#dc6fb6"
  i: "#94407f"
  j: "#d3f5a6"
  l: "#86c94e"
  m: "#4a8a3a"
  n: "#ffc2a8"
  o: "#f07a4f"
  p: "#a8452f"
  q: "#c3d3ff"
  r: "#6a8cf0"
  s: "#3d52a8"
  t: "#e2cdff"
  u: "#a47be8"
  v: "#664aa6"
sprites:
  air: {pixels: "................"}
  garbage:
    pixels: |
      kAAAAAAAAAAAAAAk
      ABBBBBBBBCBBBBBC
      ABBBBBBBBCBBBBBC
      ABBABBBBCBBBBBBC
      ABBBBBBBCABBBBBC
      ABBBBBBBBCCBBBBC
      ABBBBBBBBBACBBBC
      ABBBBBBBBBBBBBBC
      ACCBBBBBBBBBBBBC
      ABACCBBBBBBBABBC
      ABBBACBBBBBBBBBC
      ABBBBCBBBBBBBBBC
      ABBBBBBBBBCBBBBC
      ABBCBBBBBBBBBBBC
      ABBBBBBBBBBBBBCC
      kCCCCCCCCCCCCCCk
  backing:
    pixels: |
      xxxxxxxxxxxxxxxy
      xxxxxxxxxxxxxxxy
      xxxxxxxxxxxxxxxy
      xxxxxxxxxxxxxxxy
      xxxxxxxxxxxxxxxy
      xxxxxxxxxxxxxxxy
      xxxxxxxxxxxxxxxy
      xxxxxxxxxxxxxxxy
      xxxxxxxxxxxxxxxy
      xxxxxxxxxxxxxxxy
      xxxxxxxxxxxxxxxy
      xxxxxxxxxxxxxxxy
      xxxxxxxxxxxxxxxy
      xxxxxxxxxxxxxxxy
      xxxxxxxxxxxxxxxy
      yyyyyyyyyyyyyyyy
  block_I:
    pixels: |
      kaaaaaaaaaaaaaak
      awwaaaaaaaaaaabc
      awbbbbbbbbbbbbcc
      aabbbbbbbbbbbbcc
      aabbbbbaabbbbbcc
      aabbbbabbcbbbbcc
      aabbbabbbbcbbbcc
      aabbabbaabbcbbcc
      aabbabbacbbcbbcc
      aabbbabbbbcbbbcc
      aabbbbabbcbbbbcc
      aabbbbbccbbbbbcc
      aabbbbbbbbbbbbcc
      aabbbbbbbbbbbbcc
      abcccccccccccccc
      kcccccccccccccck
  block_O: {base: block_I, recolour: {a: d, b: e, c: f}}
  block_T: {base: block_I, recolour: {a: g, b: h, c: i}}
  block_S: {base: block_I, recolour: {a: j, b: l, c: m}}
  block_Z: {base: block_I, recolour: {a: n, b: o, c: p}}
  block_J: {base: block_I, recolour: {a: q, b: r, c: s}}
  block_L: {base: block_I, recolour: {a: t, b: u, c: v}}
  block_lost: {base: block_I, recolour: {a: G, b: H, c: K}}
  ghost_I:
    symmetric: true
    pixels: |
      ........
      .bbbbbbb
      .byyyyyy
      .byyyyyy
      .byyyyyy
      .byyyyyy
      .byyyyyy
      .byyyyyy
      .byyyyyy
      .byyyyyy
      .byyyyyy
      .byyyyyy
      .byyyyyy
      .byyyyyy
      .bbbbbbb
      ........
  ghost_O: {base: ghost_I, recolour: {b: e}}
  ghost_T: {base: ghost_I, recolour: {b: h}}
  ghost_S: {base: ghost_I, recolour: {b: l}}
  ghost_Z: {base: ghost_I, recolour: {b: o}}
  ghost_J: {base: ghost_I, recolour: {b: r}}
  ghost_L: {base: ghost_I, recolour: {b: u}}
  flash:
    symmetric: true
    pixels: |
      VVVVVVVV
      VVVVVVVV
      WWWWWWWW
      WWWWWWWW
      WWWWWWWW
      WWWWWWWW
      WWWWWWWW
      WWWWWWWW
      WWWWWWWW
      WWWWWWWW
      WWWWWWWW
      WWWWWWWW
      WWWWWWWW
      WWWWWWWW
      VVVVVVVV
      VVVVVVVV
  fading_flash:
    symmetric: true
    pixels: |
      VVVVVVVV
      VVVVVVVV
      WWWWWWWW
      WWWWWWWW
      VVVVVVVV
      VVVVVVVV
      ........
      ........
      ........
      ........
      ........
  wall:
    pixels: |
      ..........kDEEFk
      ..........kDEEFk
      ..........kDEEFk
      ..........kDEEFk
      ..........kDEEFk
      ..........kDEEFk
      ..........kDwEFk
      ..........kDFFFk
      ..........kDEEFk
      ..........kDEEFk
      ..........kDEEFk
      ..........kDEEFk
      ..........kDEEFk
      ..........kDEEFk
      ..........kDEEFk
      ..........kDEEFk
  floor:
    from_top: true
    pixels: |
      kkkkkkkkkkkkkkkk
      DDDDDDDDDDDDDDDD
      EEEEEEEwFEEEEEEE
      EEEEEEEFFEEEEEEE
      FFFFFFFFFFFFFFFF
      kkkkkkkkkkkkkkkk
  corner:
    from_top: true
    pixels: |
      ..........kDEEFk
      ..........kDEEED
      ..........kDEEEE
      ..........kDEEEE
      ..........kFFFFF
      ...........kkkkk
  brim: {pixels: "..zzzz....zzzz.."}
  spawn:
    pixels: |
      gggggggggggg....
      ghhighhighhi....
      ghhighhighhi....
      giiigiiigiii....
      ....gggg........
      ....ghhi........
      ....ghhi........
      ....giii........
      ............dddd
      ............deef
      ............deef
      ............dfff
      aaaa....qqqqdddd
      abbc....qrrsdeef
      abbc....qrrsdeef
      accc....qsssdfff
