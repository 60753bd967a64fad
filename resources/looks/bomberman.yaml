# Pixel art, 16 pixels to a tile; see docs/architecture.md for the format. Figures face right.
# A mole with a miner's lamp, in a cellar of crates and powder kegs.
version: 1
sky: ["#26333a", "#2d3d42"]
hills: false
palette:
  k: "#10131f"
  w: "#f4f6fb"
  s: "#a9bcc4"
  m: "#748a96"
  n: "#566a78"
  o: "#3b4a59"
  a: "#a5e06e"
  g: "#55ad5c"
  h: "#2f7a4e"
  f: "#c99a62"
  d: "#9c6f45"
  e: "#5e4030"
  y: "#ffe27a"
  u: "#f2a63c"
  r: "#f2635f"
  q: "#a83a4c"
  p: "#c6a4f5"
  l: "#7752b8"
  c: "#7fe7f0"
  t: "#35a9b8"
  b: "#226a85"
  i: "#ffb3b8"
  j: "#8d7f9c"
  v: "#dfe8f5c8"
  x: "#7fe7f070"
  z: "#00000040"
sprites:
  air: {pixels: "................"}
  wall:
    pixels: |
      osssssssssssssso
      smmmmmmmmmmmmmmn
      smmmmmmmmmmsmmmn
      smmnmmmmmmmmmmmn
      smmmnmmmmmmmmmmn
      smmmmmmmmmmmmmmn
      smmmmmmmmmmmmmmn
      smmmmmmmmmnnmmmn
      smmmsmmmmmmmmmmn
      smmmmmmmmmmmmmmn
      smmmmmmmmmmmmmmn
      mnnnnnnnnnnnnnnn
      nnnnnonnnnnonnno
      nnnnnonnnnnonnno
      oooooooooooooooo
      kooooooooooooook
  brick:
    symmetric: true
    pixels: |
      .eeeeeee
      efffffff
      efeddddd
      efffeeee
      efeffddd
      efedffdd
      efeddffd
      efedddff
      efedddff
      efeddffd
      efedffdd
      efeffddd
      efffffff
      eddddddd
      eeeeeeee
      .zzzzzzz
  glinting_brick:
    base: brick
    from_top: true
    pixels: |
      ...........w....
      ...........y....
      .........wywyw..
      ...........y....
      ...........w....
      ................
      ................
      ....y...........
      ...ywy..........
      ....y...........
  bomb_badge:
    pixels: |
      ....kkkkkkkk....
      ...kbbbbbybbk...
      ...kbbbbwbbbk...
      ...kbbrrrrbbk...
      ...kbrwrrrqbk...
      ...kbssssssbk...
      ...kbrrrrrqbk...
      ...kbrrrrrqbk...
      ...kbbqqqqbbk...
      ....kkkkkkkk....
      ................
      ................
      ................
  range_badge:
    pixels: |
      ....kkkkkkkk....
      ...kqqqyyqqqk...
      ...kqqyyyyqqk...
      ...kqyqyyqyqk...
      ...kyyywwyyyk...
      ...kyyywwyyyk...
      ...kqyqyyqyqk...
      ...kqqyyyyqqk...
      ...kqqqyyqqqk...
      ....kkkkkkkk....
      ................
      ................
      ................
  speed_badge:
    pixels: |
      ....kkkkkkkk....
      ...khhhhhhhhk...
      ...kwwhhaahhk...
      ...khwwhhaahk...
      ...khhwwhhaak...
      ...khhwwhhaak...
      ...khwwhhaahk...
      ...kwwhhaahhk...
      ...khhhhhhhhk...
      ....kkkkkkkk....
      ................
      ................
      ................
  exit_badge:
    pixels: |
      ....kkkkkkkk....
      ...kkaakkaakk...
      ...kkaaaaaakk...
      ...kkaakkaakk...
      ...kkaaaaaakk...
      ...kkaakkaakk...
      ...kkaaaaaakk...
      ...kkaakkaakk...
      ...kkaakkaakk...
      ....kkkkkkkk....
      ................
      ................
      ................
  halo:
    symmetric: true
    pixels: |
      ........
      ...xxxxx
      ..xxxxxx
      .xxxxxxx
      .xxxxxxx
      .xxxxxxx
      .xxxxxxx
      .xxxxxxx
      .xxxxxxx
      .xxxxxxx
      .xxxxxxx
      .xxxxxxx
      .xxxxxxx
      ..xxxxxx
      ...xxxxx
      ........
  bomb_brick: {base: brick, wearing: bomb_badge}
  extra_bomb: {base: halo, wearing: bomb_badge}
  range_brick: {base: brick, wearing: range_badge}
  extra_range: {base: halo, wearing: range_badge}
  speed_brick: {base: brick, wearing: speed_badge}
  extra_speed: {base: halo, wearing: speed_badge}
  hidden_goal: {base: brick, wearing: exit_badge}
  goal:
    symmetric: true
    pixels: |
      .ggggggg
      gaaaaaaa
      gahhhhhh
      gahkykkk
      gahkyyyy
      gahkykkk
      gahkykkk
      gahkuuuu
      gahkukkk
      gahkukkk
      gahkdddd
      gahkdkkk
      gahkekkk
      gahkkkkk
      gaaaaaaa
      .ggggggg
  shut_goal:
    symmetric: true
    pixels: |
      .qqqqqqq
      qrrrrrrr
      qrkskksk
      qrkskksk
      qrssssss
      qrkskksk
      qrkskkku
      qrkskkuk
      qrsssyyy
      qrkskyyk
      qrkskuuu
      qrssssss
      qrkskksk
      qrkskksk
      qrrrrrrr
      .qqqqqqq
  hero_body:
    symmetric: true
    pixels: |
      .....kkk
      ....kuuw
      ...kuuyw
      ...kuuuy
      ..kkuuuu
      ..kjjjjj
      ..kjjwkj
      ..kjjjji
      ...kjjji
      ..kktbtt
      .kiitytt
      ..kktttt
      ....kbbb
      ........
      ........
  boots:
    pixels: |
      ....kek..kek....
      ...zkkkzzkkkz...
  boots_step:
    pixels: |
      ...keek...kk....
      ...kkkzzzzzzz...
  hero_back_body:
    symmetric: true
    pixels: |
      .....kkk
      ....kuuu
      ...kuuuu
      ...keeee
      ..kkuuuu
      ..kjjjjj
      ..kjjjjj
      ..kjjjjj
      ...kjjjj
      ..kktbtt
      .kiittbt
      ..kkttti
      ....kbbb
      ........
      ........
  hero_side_body:
    pixels: |
      .....kkkkk......
      ....kuuuuukk....
      ...kuuuuuuywk...
      ...kuuuuuuywk...
      ..kkuuuuuuukk...
      ...kjjjjjjjk....
      ...kjjjjwkjjkk..
      ...kjjjjjjjjjiik
      ....kjjjjjjjkkk.
      ....kttbttkk....
      ..kikttbtiiik...
      ...kkttttkkk....
      ....kbbbbbbk....
      ................
      ................
  hero: {base: boots, wearing: hero_body}
  hero_step: {base: boots_step, wearing: hero_body}
  hero_back: {base: boots, wearing: hero_back_body}
  hero_back_step: {base: boots_step, wearing: hero_back_body}
  hero_side: {base: boots, wearing: hero_side_body}
  hero_side_step: {base: boots_step, wearing: hero_side_body}
  hero_down: {base: hero, recolour: {j: o, t: n, b: o, u: m, y: s, i: s}}
  spawn: {base: hero}
  bomb:
    pixels: |
      ..........y.....
      .........wuy....
      ........s.y.....
      .....kkkskk.....
      ....kffffffk....
      ...krffffffqk...
      ...kssssssmmk...
      ..krrwrrrrrqqk..
      ..krwrrrrrrqqk..
      ..krrrrrrrrqqk..
      ..krrrrrrrrqqk..
      ...kssssssmmk...
      ...krrrrrrqqk...
      ...zkkkkkkkkz...
      ....zzzzzzzz....
  lit_bomb: {base: bomb, recolour: {r: y, q: u, y: w, u: r}}
  flame_across:
    pixels: |
      ................
      ..r.....r....r..
      rrrr.rrrrr.rrrrr
      ruurrruuurrruurr
      uuuuuuuuuuuuuuuu
      uyyuuyyyuuyyyuuy
      yyyyyyyyyyyyyyyy
      wwwywwwwwywwwwww
      wwwwwwywwwwwwyww
      yyyyyyyyyyyyyyyy
      yuuyyyuuyyyuuyyu
      uuuuuuuuuuuuuuuu
      rruuurrruurrruur
      rrrrr.rrrrr.rrrr
      ...r....r....r..
      ................
  flame_down:
    pixels: |
      ..rruuywwyyurr..
      ..ruuyywwyuurr..
      .rruuyywwyuuur..
      ..rruuyywyyuurr.
      ...ruuywwyyuur..
      ..rruyywwyyur...
      ..ruuyywyyuurr..
      ..ruuyywwyuurr..
      .rruuuywwyyuurr.
      ..rruuyywyyuur..
      ...ruyywwyyurr..
      ..rruyywwyuur...
      ..ruuyywwyuurr..
      .rruuuywyyyuurr.
      ..rruuywwyyuur..
      ..rruyywwyuurr..
  flame:
    pixels: |
      ..rruuywwyyurr..
      ..ruuyywwyuurr..
      rrruuyywwyuuurrr
      ruuruuyywyyuuurr
      uuuuuuywwyyuuuuu
      uyyuuyywwyyyyuuy
      yyyyyyywyyyyyyyy
      wwwywwwwwywwwwww
      wwwwwwywwwwwwyww
      yyyyyyyywyyyyyyy
      yuuyyyywwyyuuyyu
      uuuuuyywwyuuuuuu
      rruuuyywwyuuruur
      rrruuuywyyyuurrr
      ..rruuywwyyuur..
      ..rruyywwyuurr..
  drifter:
    pixels: |
      ...........k..k.
      ....kkkkk.kwkkwk
      ...kuuuuuk.ka.ak
      ..kuyyyyuuk.aka.
      .kuyeeeeyuukaak.
      .kuyeyyyeuukaak.
      .kuyeyeyeuukaak.
      .kuyyeeeyukaaak.
      ..kuuyyyuukaaak.
      .kakkkkkkkaaagk.
      kaaaaaaaaaaaggk.
      .kgggggggggggk..
      ..zzzzzzzzzzz...
  chaser:
    symmetric: true
    pixels: |
      ...k....
      ..ksk...
      ..ks....
      ...kskkk
      ....kwkl
      k..kkkkk
      .kklplll
      ..klppll
      kkkllllk
      ..kllllk
      .kkllllk
      k..klllk
      ....kkkk
      ...zzzzz
  hunter:
    pixels: |
      ........kk......
      .......kiik.....
      .......kiirkk...
      ...kkkkkrrrrrk..
      ..krrrrrrrrykrk.
      .krrrrrrrrrrrrik
      ikrrrrrrrrrkwkk.
      ikqrrrrrrrrrkw..
      i.kqqrrrrrqqk...
      .i.kqqqqqqqk....
      ...kikk..kik....
      ..zzzzzzzzzzz...
  ghost:
    symmetric: true
    pixels: |
      ....s...
      .....s..
      .kk...kk
      kvvkk.ks
      kvvvvkrs
      kvmmvvks
      kvmkvvss
      kvvvvvss
      .kvvvvss
      ..kvvvss
      .kvvmvks
      .kvvvk.k
      ..kkk...
      ........
      ....zzzz
  wisp:
    pixels: |
      ........x.......
      ......x.c.......
      .......cc..x....
      .....xccc.c.....
      ....xcccccc.....
      ...xccwwcccx....
      ...ccwwwwwcc....
      ..xcwwwbwwbcx...
      ..xcwwwbwwbcx...
      ..xcwwwwwwwcx...
      ...tcwwwwwct....
      ....ttccctt.....
      .....xxxxx......
      ................
      ....zzzzzzz.....
