# Pixel art, 16 pixels to a tile; see docs/architecture.md for the format. Figures face right.
version: 1
sky: ["#141b33", "#2b3a63"]
palette:
  k: "#10131f"
  w: "#f4f6fb"
  s: "#c2c9db"
  m: "#8791ad"
  n: "#5b6482"
  o: "#3c435c"
  a: "#8fdc6e"
  g: "#55ad5c"
  h: "#2f7a4e"
  d: "#6b4f47"
  e: "#563f3d"
  f: "#80614f"
  y: "#ffe27a"
  u: "#f2b63c"
  v: "#b97a24"
  r: "#f2635f"
  q: "#a83a4c"
  p: "#b78cf2"
  l: "#7752b8"
  c: "#7fe7f0"
  t: "#35a9b8"
  b: "#226a85"
  i: "#c98a5e"
  j: "#9a5f45"
  x: "#ffffff38"
  z: "#00000030"
sprites:
  air: {pixels: "................"}
  ground:
    top: grass
    pixels: |
      dddddddddddddddd
      ddffddddddddeddd
      ddfedddddddddddd
      dddddddedddddddd
      ddddddddddddffdd
      dddddddddddfeedd
      dedddddddddddddd
      dddddffddddddddd
      dddddeeddddddded
      dddddddddddddddd
      dddddddddedddddd
      dfdddddddddddddd
      deddddddddddfddd
      ddddeddddddddddd
      ddddddddffdddddd
      ddddddddeedddddd
  grass:
    base: ground
    from_top: true
    pixels: |
      aaaaaaaaaaaaaaaa
      gaggggaggaggggag
      gggggggggggggggg
      ghggghgggghhgghg
      hehhhehghheehheh
      e.eee.ehee..ee.e
      .......e........
  stone:
    symmetric: true
    pixels: |
      osssssss
      nmmmmmmm
      nmmmmmmm
      nmnmmmmm
      nmmmmmmm
      nmmmnnnn
      nmmmnmmm
      nmmmnmmm
      nmmmnmmm
      nmmmnmmm
      nmmmnsss
      nmmmmmmm
      nmnmmmmm
      nmmmmmmm
      nnnnnnnn
      oooooooo
  pipe:
    top: pipe_mouth
    pixels: |
      kbtcttttttttbbbk
      kbtcttttttttbbbk
      kbtcttttttttbbbk
      kbtcttttttttbbbk
      kbtcttttttttbbbk
      kbtcttttttttbbbk
      kbtcttttttttbbbk
      kbtcttttttttbbbk
      kbtcttttttttbbbk
      kbtcttttttttbbbk
      kbtcttttttttbbbk
      kbtcttttttttbbbk
      kbtcttttttttbbbk
      kbbbbbbbbbbbbbbk
      kbtcbtttcbttbbbk
      kbtcttttttttbbbk
  pipe_mouth:
    base: pipe
    from_top: true
    symmetric: true
    pixels: |
      nsssssss
      nmmmmmmm
      nmkmmmmm
      nmmmmmmm
      oooooooo
  biter_pipe:
    base: pipe_mouth
    from_top: true
    symmetric: true
    pixels: |
      qrrwrrwr
      qrrrrrrr
      qrkrrrrr
      qrrrrrrr
  one_way:
    from_top: true
    symmetric: true
    pixels: |
      jiiiiiii
      jivijjii
      jjjjjjjj
      eeeeeeee
      ..je....
      ...e....
  lift:
    symmetric: true
    pixels: |
      ssssssss
      uukkuukk
      ukkuukku
      nnnnnnnn
      .oonooo.
      ...c....
  spring:
    symmetric: true
    pixels: |
      qrrrrrrr
      rrwwrrrr
      qqqqqqqq
      ...ossss
      ..osmmmm
      ...onnnn
      ...ossss
      ..osmmmm
      ...onnnn
      ...ossss
      ..osmmmm
      ...onnnn
      nsssssss
      nmmmmmmm
      nmkmmmmm
      oooooooo
  brick:
    pixels: |
      iiiiiiieiiiiiiie
      ijjjjjjeijjjjjje
      ijjjjjjeijjjjjje
      ijjjjjjeijjjjjje
      eeeeeeeeeeeeeeee
      iiieiiiiiiieiiii
      jjjeijjjjjjeijjj
      jjjeijjjjjjeijjj
      jjjeijjjjjjeijjj
      jjjeijjjjjjeijjj
      eeeeeeeeeeeeeeee
      iiiiiiieiiiiiiie
      ijjjjjjeijjjjjje
      ijjjjjjeijjjjjje
      ijjjjjjeijjjjjje
      eeeeeeeeeeeeeeee
  backdrop:
    symmetric: true
    pixels: |
      zzzzzzzz
      zz.zzzzz
      zz.zzzzz
      zzzzzz.z
      zzzzzz.z
      zzzzzzzz
      zzzzzzzz
      zzz.zzzz
      zzz.zzzz
      zzzzzzzz
      zzzzzzzz
      z.zzzzzz
      z.zzz.zz
      zzzzz.zz
      zzzzzzzz
      zzzzzzzz
  crate:
    symmetric: true
    pixels: |
      vyyyyyyy
      vuuuuuuu
      vukuuuuu
      vuuvvvvv
      vuuvkkkk
      vuuvkkkk
      vuuvkkkk
      vuuvkkkk
      vuuvkkkk
      vuuvkkkk
      vuuvkkkk
      vuuvkkkk
      vuuyyyyy
      vukuuuuu
      vuuuuuuu
      vvvvvvvv
  coin_block:
    base: crate
    pixels: |
      ......yyyy......
      .....yy..yy.....
      ........yy......
      .......yy.......
      ................
      .......yy.......
      ................
      ................
      ................
      ................
      ................
  armour_block:
    base: crate
    symmetric: true
    pixels: |
      .....ccc
      .....ctt
      .....ctt
      .....ctt
      ......ct
      .......c
      ........
      ........
      ........
      ........
      ........
  flame_block:
    base: crate
    symmetric: true
    pixels: |
      .......r
      ......rr
      .....rru
      .....ruy
      .....ruy
      ......ru
      ........
      ........
      ........
      ........
      ........
  star_block:
    base: crate
    symmetric: true
    pixels: |
      .......p
      .......w
      .....pww
      .....pww
      .......w
      .......p
      ........
      ........
      ........
      ........
      ........
  spent_block: {base: crate, recolour: {y: m, u: n, v: o}}
  hidden_block: {base: crate, recolour: {y: x, v: x, u: ".", k: "."}}
  coin:
    symmetric: true
    pixels: |
      ......vv
      .....vyy
      ....vyuu
      ....vyuy
      ....vyuy
      ....vyuy
      ....vyuy
      ....vuuu
      .....vuu
      ......vv
      ........
      ........
      ........
  spikes:
    unsupported: spike_ball
    pixels: |
      ..w....w.....w..
      ..w....ws....w..
      .swn..swsn..swn.
      .swn..swsn..swn.
      sswmn.swmn.sswmn
      ssmmnssmmmnssmmn
      qrrqqqrrrqqqrrqq
      qqqqqqqqqqqqqqqq
  spike_ball:
    symmetric: true
    pixels: |
      .......w
      .w.....s
      ..ss..ms
      ..smqqqq
      ...qqrrr
      ...qrrrr
      ..mqrrqq
      wssqrrqk
      wssqrrqk
      ..mqrrqq
      ...qrrrr
      ...qqrrr
      ..smqqqq
      ..ss..ms
      .w.....s
      .......w
  goal:
    top: goal_flag
    pixels: |
      ....xxwszzzz....
      ....xxwszzzz....
      ....xxwszzzz....
      ....xxwszzzz....
      ....zzwsxxxx....
      ....zzwsxxxx....
      ....zzwsxxxx....
      ....zzwsxxxx....
      ....xxwszzzz....
      ....xxwszzzz....
      ....xxwszzzz....
      ....xxwszzzz....
      ....zzwsxxxx....
      ....zzwsxxxx....
      ....zzwsxxxx....
      ....zzwsxxxx....
  goal_flag:
    base: goal
    from_top: true
    pixels: |
      ......yy........
      ......uuwwkkwwkk
      ......wswwkkwwkk
      ......wskkwwkkww
      ......wskkwwkkww
      ......wswwkkwwkk
      ......wswwkkwwkk
  cannon:
    symmetric: true
    pixels: |
      ....oooo
      mm.onnnn
      smonmmmm
      kmonnnnn
      kmonnnrr
      kmonnrry
      kmonnrry
      kmonnnrr
      kmonnnnn
      smoonnnn
      mm.ooooo
      ...okkkk
      ..ommmmm
      .onnnnnn
      onnknnnn
      oooooooo
  cannonball:
    pixels: |
      ......mmmm......
      ....mmnnnnmm....
      .r.mnnnnnssnm...
      rumnnnnnnnwsnm..
      uymnnnnnnnnnnm..
      uymonnnnnnnnnm..
      rumoonnnnnnnnm..
      .r.moonnnnnnm...
      ....mmoooomm....
      ......mmmm......
  hero_body:
    pixels: |
      ......yy........
      .......m........
      ....kkkkkkk.....
      ...kwwwwwwwk....
      ..kwwwwwwwwwk...
      ..kwwkkkkkkkk...
      ..kwskkckkckk...
      ..kwskkckkckk...
      ..kwsskkkkkkk...
      ...kssssssssk...
      ...kmwwwwwmk....
      ...kmwwrwwmk....
      ....kssssskk....
      ................
      ................
  hero:
    base: hero_body
    pixels: |
      .....m...m......
      ....sss.sss.....
  hero_step:
    base: hero_body
    pixels: |
      ....m.....m.....
      ..sss.....sss...
  hero_jump:
    base: hero_body
    pixels: |
      .....ss.ss......
      .....u...u......
  hero_down: {base: hero_jump, recolour: {w: m, s: n, c: r, y: o, u: o}}
  spawn: {base: hero}
  armoured_hero: {base: hero, recolour: {w: c, s: t}}
  armoured_hero_step: {base: hero_step, recolour: {w: c, s: t}}
  armoured_hero_jump: {base: hero_jump, recolour: {w: c, s: t}}
  fiery_hero: {base: hero, recolour: {w: r, s: q, c: y, r: y}}
  fiery_hero_step: {base: hero_step, recolour: {w: r, s: q, c: y, r: y}}
  fiery_hero_jump: {base: hero_jump, recolour: {w: r, s: q, c: y, r: y}}
  shining_hero: {base: hero, recolour: {w: y, s: u, k: v}}
  shining_hero_step: {base: hero_step, recolour: {w: y, s: u, k: v}}
  shining_hero_jump: {base: hero_jump, recolour: {w: y, s: u, k: v}}
  walker:
    pixels: |
      ...l.......l....
      ...pl.....lp....
      ....lllllll.....
      ...lpppppppl....
      ..lpppkppppkl...
      ..lppwwkppwwk...
      ..lppwwkppwwk...
      ..lpppppppppl...
      ..llpppkwkwkl...
      ...lllllllll....
      ...kk..kk..kk...
  sitter:
    symmetric: true
    pixels: |
      ..l.....
      ..pl....
      ...lllll
      ..lppppp
      .lpppppp
      .lpkkkpp
      lppwwkpp
      lppwwkpp
      lppppppp
      lppppppp
      lpppkkkk
      lpppkwkw
      lppppppp
      llpppppp
      .lllllll
      .kkk..kk
  shell:
    pixels: |
      .....hhhhh......
      ...hhaaaaahh....
      ..haagggggaah...
      ..hagghhhggah...
      ..haghaaahgah...
      ..haghahggggh...
      ..hagghhhhhgh...
      ...hggggggghh...
      ....hhhhhhh.....
  shellback:
    pixels: |
      ...........k.k..
      ...........y.y..
      ...hhhhh...y.y..
      .hhaaaaahh.yyyy.
      haagggggaahyykyy
      hagghhhggahyyyyy
      haghaaahgahyyuu.
      haghahgggghyyu..
      hagghhhhhghyyu..
      .hggggggghyyyu..
      .yhhhhhhhyyyu...
      yyyyyyyyyyyuu...
      .uuuuuuuuuuu....
  wary_shellback: {base: shellback, recolour: {a: i, g: r, h: q}}
  spiky:
    pixels: |
      ....w..w..w.....
      .w..s..s..s..w..
      ..s.ss.s.ss.s...
      ..sqqqqqqqqqs...
      wsqrrrrrrrrrq...
      ..qrrrrrkrrrkq..
      wsqrrrrrykrrykq.
      ..qrrrrrrrrrrrq.
      ..qqrrrrrkkkkq..
      ...qqqqqqqqqq...
      ...kk.kk..kk....
  wings:
    from_top: true
    pixels: |
      ww..............
      wwww............
      swwww...........
      .swwww..........
      .sswww..........
      ..sssw..........
      ....ss..........
  flyer: {base: wary_shellback, wearing: wings}
  hopping_walker: {base: walker, wearing: wings}
  hopping_shellback: {base: shellback, wearing: wings}
  hopping_spiky: {base: spiky, wearing: wings}
  biter:
    symmetric: true
    pixels: |
      ..llw...
      .lppl...
      .lpplw..
      .lpppl..
      .lpyplw.
      .lppppl.
      ..lppppl
      ..llpppp
      ...lllll
      ......hg
      ..gg..hg
      ..hggghg
      ....hhhg
      ......hg
      ......hg
  armour:
    symmetric: true
    pixels: |
      ...wcccc
      ...ctttt
      ...cttcc
      ...cttcw
      ...cttcc
      ...ctttt
      ....cttt
      ....cbtt
      .....cbb
      ......cc
  flame:
    pixels: |
      ........r.......
      .......rr.......
      ......rrr..r....
      ....r.rurr.r....
      ....rruuurrr....
      ...rruuyuurr....
      ...ruuyyyuur....
      ...ruyywyyur....
      ...rruywyurr....
      ....rruuurr.....
      .....rrrrr......
  star:
    symmetric: true
    pixels: |
      .......p
      .......w
      ......pw
      .....ppw
      ...pppww
      ..pwwwww
      ...pppww
      .....ppw
      ......pw
      .......w
      .......p
  fireball:
    symmetric: true
    pixels: |
      ......rr
      .....ruu
      .....uyw
      .....uyw
      .....ruu
      ......rr
