# Pixel art, 16 pixels to a tile; see docs/architecture.md for the format. Figures face right.
# Coastal dunes at dusk, and a pill bug that curls into a ball.
version: 1
sky: ["#1a1430", "#3f2947"]
palette:
  k: "#16101f"
  w: "#fbf7ff"
  s: "#d0c8d8"
  m: "#968ca3"
  n: "#6a6179"
  o: "#484057"
  d: "#625046"
  e: "#54443d"
  f: "#6f5b4e"
  a: "#e8cf9c"
  g: "#b3966f"
  i: "#7f6953"
  P: "#d9d3ea"
  p: "#a99fc7"
  l: "#574a7d"
  y: "#ffe9a8"
  u: "#e8b04a"
  v: "#a8742a"
  r: "#f5604f"
  q: "#a52f3d"
  c: "#9af2dc"
  t: "#3fb8a5"
  b: "#21706e"
  Y: "#ffe9a858"
  x: "#ffffff0c"
  z: "#00000030"
  Z: "#00000048"
  V: "#07050c"
  W: "#3a1220"
sprites:
  air: {pixels: "................"}
  ground:
    top: sand
    pixels: |
      dddddddddddddddd
      dddddddddddddddd
      ddfffddddddddddd
      dddddffdddddeddd
      dddddddddddddddd
      dddddddddddddddd
      ddddddddddeeeddd
      dedddddddddddeed
      dddddddddddddddd
      dddddfdddddddddd
      dddddddddddddddd
      dddddddddfffdddd
      ddeeedddddddffdd
      dddddeeddddddddd
      dddddddddddddddd
      ddddddddddddddfd
  sand:
    base: ground
    from_top: true
    pixels: |
      aaaaaaaaaaaaaaaa
      gggggggggggggggg
      iiiiiiiiiiiiiiii
      fdfdfffdfdfdfdfd
  stone:
    pixels: |
      nmmmmmmmmmmmmmno
      mnnnnnnnnnnnnnno
      mnnmmnnnnnnnnnno
      mnnnnnnnnnnonnno
      mnnnnnnnnnnnnnno
      mnnnnnoooonnnnno
      mnnnnonnnnonnnno
      mnnnnonoononnnno
      mnnnnonomnonnnno
      mnnnnonnoonnnnno
      mnnnnnonnnnnnnno
      mnnnnnnoooonnnno
      mnonnnnnnnnnnmno
      mnnnnnnnnnnnnnno
      nnnnnnnnnnnnnnno
      oooooooooooooooo
  one_way:
    symmetric: true
    from_top: true
    pixels: |
      gaaaaaaa
      iggtgigg
      fiibiiii
      .eeteeee
      ...b....
  # Slopes have no `top`, so the ground beneath them is drawn without its crust of sand.
  steep_up:
    pixels: |
      ...............a
      ..............ag
      .............agi
      ............agid
      ...........agidd
      ..........agiddd
      .........agifddd
      ........agiddeed
      .......agidddddd
      ......agiddddddd
      .....agifddddddd
      ....agiddfffdddd
      ...agiddddddffdd
      ..agieeddddddddd
      .agifddddddddddd
      agidddddddddddfd
  steep_down:
    pixels: |
      a...............
      ga..............
      iga.............
      figa............
      dfiga...........
      ddfiga..........
      dddfiga.........
      deddfiga........
      dddddfiga.......
      dddddffiga......
      dddddddfiga.....
      ddddddddfiga....
      ddeeeddddfiga...
      dddddeedddfiga..
      dddddddddddfiga.
      ddddddddddddfiga
  low_up:
    pixels: |
      ...............a
      .............aag
      ...........aaggi
      .........aaggiid
      .......aaggiifdd
      .....aaggiidfddd
      ...aaggiifdddddd
      aaaggiidfdddddfd
  high_up:
    pixels: |
      ...............a
      .............aag
      ...........aaggi
      .........aaggiid
      .......aaggiifdd
      .....aaggiidfddd
      ...aaggiifeeeddd
      .aaggiidfddddeed
      aggiifdddddddddd
      giidffdddddddddd
      ifdddddddddddddd
      fddddddddfffdddd
      ddeeedddddddffdd
      dddddeeddddddddd
      dddddddddddddddd
      ddddddddddddddfd
  high_down:
    pixels: |
      a...............
      gaa.............
      iggaa...........
      fiiggaa.........
      dfdiiggaa.......
      ddddfiiggaa.....
      dddddfdiiggaa...
      deddddddfiiggaa.
      dddddddddfdiigga
      dddddfddddddfiig
      dddddddddddddfdi
      dddddddddfffdddd
      ddeeedddddddffdd
      dddddeeddddddddd
      dddddddddddddddd
      ddddddddddddddfd
  low_down:
    pixels: |
      a...............
      gaa.............
      iggaa...........
      fiiggaa.........
      dfeiiggaa.......
      ddddfiiggaa.....
      dddddfdiiggaa...
      ddddddddfiiggaaa
  dip:
    pixels: |
      a..............a
      g..............g
      ia............ai
      fga..........agf
      diga........agid
      dfiga......agidd
      defiga....agieed
      dddfigaaaagifddd
      ddddfiggggiddddd
      dddddfiiiidddddd
      ddddddfdffffdddd
      ddeeedddddddffdd
      dddddeeddddddddd
      dddddddddddddddd
      ddddddddddddddfd
  hump:
    pixels: |
      ......aaaa......
      .....agggga.....
      ....agiiiiga....
      ...agifdfdiga...
      ..agifdddddiga..
      .agifdddddddiga.
      .gifddddddeefig.
      aifddddddddddeia
      gfdddddddddddddg
      iddddfdddddddddi
      fddddddddddddddf
      dddddddddfffdddd
      ddeeedddddddffdd
      dddddeeddddddddd
      dddddddddddddddd
      ddddddddddddddfd
  spring:
    symmetric: true
    top: spring_top
    pixels: |
      bccccccc
      bttwwttt
      .bbbbbbb
      ...smm..
      .....mss
      ...smm..
      nsssssss
      onnnnnnn
  # Having a `top` keeps the crust on the ground beneath a spring.
  spring_top: {base: spring}
  lift:
    symmetric: true
    pixels: |
      aaaaaaaa
      gtgggigg
      ibiiiiii
      eteeeeee
      .cwtb...
      ..tb....
  backdrop:
    pixels: |
      zzzzzzzzzzzzzzzz
      zzzzxxxxxxxxzzzz
      xxxxZzzzZZZZxxxx
      ZZZZzzzzzzzzZzzz
      zzzzzzzzzzzzzzzz
      zzzzzzzzzzzzzzzz
      zzzzzzzzzzzzzzzz
      zzzzzzzzzzzzzzzz
      zzzzzzzzzzzzzzzz
      zzzzxxxxxxxxzzzz
      xxxxZzzzZZZZxxxx
      ZZZZzzzzzzzzZzzz
      zzzzzzzzzzzzzzzz
      zzzzzzzzzzzzzzzz
      zzzzzzzzzzzzzzzz
      zzzzzzzzzzzzzzzz
  goal:
    symmetric: true
    top: goal_top
    pixels: |
      .....mww
      .....mww
      .....mww
      .....mww
      .....btt
      .....btt
      .....btt
      .....btt
      .....mww
      .....mww
      .....mww
      .....mww
      .....btt
      .....btt
      .....btt
      .....btt
  goal_top:
    symmetric: true
    pixels: |
      .......t
      .....btt
      ....bttt
      Y...bbbb
      YYY.nyyy
      YYYYnyww
      YYYYnyww
      YYY.nyyy
      Y..sssss
      ....nnnn
      .....mww
      .....mww
      .....btt
      .....btt
      .....btt
      .....btt
  ring:
    pixels: |
      .....vyyyv......
      ....ywyuuuv.....
      ...vyv...vuv....
      ...yy.....uu....
      ...yu.....uu....
      ...yu.....uv....
      ...vuv...yuv....
      ....vuuuyuv.....
      .....vuuvv......
      ................
      ................
      ................
      ................
  spikes:
    unsupported: urchin
    pixels: |
      ..w....ww....w..
      ..w....ww....w..
      .wws..swws..sww.
      .wrs..srrs..srw.
      srrrssrrrrssrrrs
      rrqrrrrqqrrrrqrr
      qqqqqqqqqqqqqqqq
  urchin:
    symmetric: true
    pixels: |
      w...w..w
      .w..s..w
      ..s.rs.r
      ...rqqqr
      wsrqrrrq
      ..sqrwrr
      ...qrrrq
      wwrqrrqk
      wwrqrrqk
      ...qrrrq
      ..sqrrrr
      wsrqrrrq
      ...rqqqr
      ..s.rs.r
      .w..s..w
      w...w..w
  pit:
    top: pit_edge
    pixels: |
      VVVVVVVVVVVVVVVV
      VVVVVVVVVVVVVVVV
      VVVVVVVVVVVVVVVV
      VVVVVVVVVVVVVVVV
      VVVWWVVVVVVVVVVV
      VVWVVWVVVVVVVVVV
      VVVVVVVVVVVVVVVV
      VVVVVVVVVVVVVVVV
      VVVVVVVVVVVVVVVV
      VVVVVVVVVVVVVVVV
      VVVVVVVVVVVVVVVV
      VVVVVVVVVVVVVVVV
      VVVVVVVVVVVWWVVV
      VVVVVVVVVVWVVWVV
      VVVVVVVVVVVVVVVV
      VVVVVVVVVVVVVVVV
  pit_edge:
    base: pit
    from_top: true
    pixels: |
      qq....qqqq....qq
      WWqqqqWWWWqqqqWW
      WWWWWWWWWWWWWWWW
      ..WWWW....WWWW..
  hero_body:
    pixels: |
      ..........y..y..
      .........u..u...
      ......lllu.u....
      ....llwwPlll....
      ...lwwwPlyyyl...
      ...llllllykykl..
      ..lwwwPPlykykl..
      ..lwPPpplyyyyl..
      ..llllllluyyl...
      ..lwwPPplull....
      ..lPPpplyyuuy...
      ...lllllyyl.....
      ...lwPplyyuy....
      ....llllull.....
      ................
      ................
  hero:
    base: hero_body
    pixels: |
      ......u..u......
      .....yyy.yyy....
  hero_step:
    base: hero_body
    pixels: |
      ....yu....u.y...
      ....y......yy...
  hero_jump:
    base: hero_body
    pixels: |
      .....uu..uyy....
      ....yy..........
  hero_roll:
    pixels: |
      .....lllll......
      ...llwlppwll....
      ..llwwwlpwwll...
      ..lwwwwlpwwPl...
      .lppppwlpwPlpl..
      .llllllulPlppl..
      .lwwwluuulpppl..
      .lwwwplulPPPPl..
      .lwwplPllPPPPl..
      ..lpplPPpllPl...
      ..llplPPpppll...
      ...lllPPPpll....
      .....lllll......
  hero_roll_turned:
    pixels: |
      .....lllll......
      ...llpwwwlll....
      ..llpppwwlpll...
      ..lwllpwwlppl...
      .lwwwwllwlpPPl..
      .lwwwwlulpPPPl..
      .lwppluuulPPPl..
      .lpplwlullllll..
      .lplwwplPppppl..
      ..lwwPplPPPPl...
      ..llPPplPPPll...
      ...llPpplPll....
      .....lllll......
  hero_crouch:
    pixels: |
      .....llll....y..
      ...llwwlwll.u...
      ..lwwlwlwwPlu...
      ..lwPlwPlwlll...
      .lwwlwPPllyyyl..
      .lwPlwPplykykl..
      .lPplPpplykykl..
      .lpplpppluyyl...
      ..lllllllll.....
      ...yy.yy.yy.....
  hero_hurt: {base: hero_jump, recolour: {'l': 'r', 'p': 'w', 'P': 'w', 'y': 'w', 'u': 'w'}}
  hero_down:
    pixels: |
      ..y..y..y.......
      ..u..u..u..lll..
      .luyyuyyullyyyl.
      llllllllllkykyl.
      lwPlwPlwPlykyyl.
      lwPlwPlwPlkykl.u
      .lplPplPpllll.uy
      ..llllllll......
  spawn: {base: hero}
  crawler:
    pixels: |
      ...qrrq.........
      ..qrqqrw........
      ..rq...ww.......
      ..rq............
      ..qr....w.w.....
      ..qrqqqqkqk.rr..
      ...qrrrrrrrqr...
      ...rrqrqrrrqrr..
      ...qrqrqrrq.....
      ...qqqqqqq......
      ..r.r..r..r.....
