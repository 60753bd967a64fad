# Pixel art, 16 pixels to a tile; see docs/architecture.md for the format. Figures face right.
# A rusty sawmill in the woods, and a rubbery tree frog.
version: 1
sky: ["#101816", "#2a3a33"]
palette:
  k: "#10130f"
  w: "#f6faf2"
  s: "#c8d0cf"
  m: "#879391"
  n: "#56615f"
  o: "#394240"
  d: "#574335"
  e: "#40312a"
  f: "#6b5340"
  a: "#e0c48f"
  g: "#b8966a"
  i: "#8f6d48"
  j: "#7d5038"
  c: "#b9f2c4"
  t: "#6cc79a"
  b: "#27705c"
  p: "#f2a0a8"
  y: "#ffe9a0"
  u: "#f0b347"
  v: "#a86a2c"
  r: "#f2554b"
  q: "#a3302f"
  C: "#8ff0b860"
  x: "#ffffff0c"
  z: "#00000030"
  Z: "#00000058"
  V: "#070506"
  W: "#3d1317"
sprites:
  air: {pixels: "................"}
  ground:
    top: sawdust
    pixels: |
      dddddddddddedddd
      ddffffdddddefddd
      dddddddeeddedddd
      dddddddddddeddfd
      ddeedddddddedddd
      ddddddffdddedddd
      dddddddddddedddd
      eeeeeeeeeeeeeeee
      dddedddddddddddd
      dddefddddffffddd
      dddedddddddddddd
      dfdeddddeedddddd
      dddedddeffedddde
      dddeddddeedddddd
      dddedddddddddddd
      eeeeeeeeeeeeeeee
  sawdust:
    base: ground
    from_top: true
    pixels: |
      aaaaaaaaaaaaaaaa
      gagggaggggaggagg
      gggigggiggggiggi
      iigeiiieigiieiie
      eeie.ee.eiee.ee.
  stone:
    pixels: |
      mmmmmmmmmmmmmmmn
      mnnnnnnnnnnnnnno
      mnsnnnnnnnnnnsno
      mnjnnnnnnnnnnono
      mnjnnnnnnnnnnnno
      mnnnnnnnnnnnnnno
      mnjnnnnnnmnnnnno
      mnnnnnnnmnnnnnno
      mnnnnnnmnnnnnnno
      mnnnnnnnnnnnnnno
      mnnnnnnnnnnnnjno
      mnnnnnnnnnnnjjno
      mnsnnnnnnnnnjsjo
      mnonnnnnnnjjjojo
      mnnnnnnnnjnjjjjo
      nooooooooooooooo
  one_way:
    symmetric: true
    from_top: true
    pixels: |
      gaaaaaaa
      igkggiig
      iiiiiiii
      eeeeeeee
      .nm.....
      .nn.....
  lift:
    symmetric: true
    pixels: |
      ssssssss
      nmmmmmmm
      igaggggg
      iiiiiiii
      .omo.omo
      ..o...o.
  crumbling:
    recolour: {a: g, g: i, i: f}
    pixels: |
      aaaaaaaeaaaaaaai
      aggggggeaggggggi
      aggiggegggggiggi
      aggggggeggggggii
      agggggggeggggggi
      aiggggggeagigggi
      agggiggeaggggggi
      ieeggggeggggeeei
      aaaeeeegeeeeaaai
      agggaaeggaaggggi
      aggggggeggggiggi
      aggiggggeggggggi
      agggggggeagggggi
      aggggigeaggigggi
      aggggggeaggggggi
      iiiiiiieiiiiiiii
  cracked:
    pixels: |
      .gggggk..kgggg..
      giiiiik.kgiiiif.
      giifik..kiiikiif
      gikiiik..kikiiif
      .iikiiik.kiiiiif
      gfiiiik..kifiik.
      .kkiiik.kiiikk..
      ...kkk...kkk....
      gg.....k.....ggf
      giggg...kggggiif
      giiiiik..kiikiif
      .iifkiik.kiiikif
      giikiiik.kgiiiif
      gikiifk..kifiif.
      .iiiiik.kgiiiif.
      ..ffff...fff.f..
  backdrop:
    pixels: |
      zzzzzzzZzzzzzzzZ
      zzzzzzzZzzzzzzzZ
      zzzzzzzZzzzzxzzZ
      zzxzxzzZzzzzxzzZ
      zzzzzzzZzzzzxzzZ
      zzzzzzzZzzzzxzzZ
      zzzzzzzZzzzzzzzZ
      zzzzzzzZzzzzzzzZ
      zzzxzzzZzzzzzzzZ
      zzzxzzzZzzzzzzzZ
      zzzxzzzZzzzzzzzZ
      zzzxzzzZzzxzxzzZ
      zzzxzzzZzzzzzzzZ
      zzzzzzzZzzzzzzzZ
      zzzzzzzZzzzzzzzZ
      zzzzzzzZzzzzzzzZ
  goal:
    symmetric: true
    top: goal_top
    pixels: |
      .btbCCCC
      .btbCCCC
      .bcbCCCC
      .btbCcCC
      .btbCCCC
      .btbCCCC
      .btbCCCc
      .bbbCCCC
      .btbCCCC
      .btbCCCC
      .bcbCCCC
      .btbCcCC
      .btbCCCC
      .btbCCCC
      .btbCCCc
      .bbbCCCC
  goal_top:
    symmetric: true
    pixels: |
      ....bbbb
      ..bbtttt
      .bttbbbb
      .btbbCCC
      .btbCCCw
      .btbCCww
      .btbCwww
      .bbbCCCw
      .btbCCCw
      .btbCCCw
      .bcbCCCC
      .btbCcCC
      .btbCCCC
      .btbCCCC
      .btbCCCc
      .bbbCCCC
  token:
    pixels: |
      .......vi.......
      ......vv........
      ....vvvvvvvv....
      ...viiviivivv...
      ...vvvvvvvvvv...
      ....uyyuuuuv....
      ....uyuuuuuv....
      ....uyuuuuuv....
      .....uuuuuv.....
      ......uuuv......
      .......vv.......
      ................
      ................
  saw:
    size: 2
    pixels: |
      .......ww.......
      .......www..w...
      ..wwwssssss.ww..
      .wwwssmmmmssww..
      ...ssmmmmmmssw..
      ..sssmqqqqmmss..
      .wsssqrrrrqmms..
      wwsssqrkkrqsssww
      wwsssqrkkrqsssww
      ..smmqrrrrqsssw.
      ..ssmmqqqqmsss..
      ..wssmmmmmmss...
      ..wwssmmmmsswww.
      ..ww.sssssswww..
      ...w..www.......
      .......ww.......
  saw_turned:
    pixels: |
      .........ww.....
      ....wwww.www....
      ....wssssssw....
      ...wssmsssssw...
      .wwssmmssssssww.
      wwssmmqqqqmmssw.
      wwsmmqrrrrqmmsw.
      ..smmqrkkrqmmsw.
      .wsmmqrkkrqmms..
      .wsmmqrrrrqmmsww
      .wssmmqqqqmmssww
      .wwssssssmmssww.
      ...wsssssmssw...
      ....wssssssw....
      ....www.wwww....
      .....ww.........
  spikes:
    unsupported: nail_block
    pixels: |
      w...w...w...w...
      w...w...w...w...
      ws..ws..ws..ws..
      wsm.wsm.wsm.wsm.
      wssnwssnwssnwssn
      rrrrrrrrrrrrrrrr
      qqkqqqqkqqqqqkqq
  nail_block:
    symmetric: true
    pixels: |
      w...w..w
      .s..s..s
      ..smsmms
      ..mqqqqq
      wssqrrrr
      ..mqrkrr
      ..mqrrrq
      wssqrrqk
      wssqrrqk
      ..mqrrrq
      ..mqrkrr
      wssqrrrr
      ..mqqqqq
      ..smsmms
      .s..s..s
      w...w..w
  pit:
    top: pit_edge
    pixels: |
      VVVVVVVVVVVVVVVV
      VVVVVVVVVVVVVVVV
      VVVVVVVVVVVVVWVV
      VVVVVVVVVVVVVVVV
      VVVWVVVVVVVVVVVV
      VVVWVVVVVVVVVVVV
      VVVVVVVVVVVVVVVV
      VVVVVVVVVVVVVVVV
      VVVVVVVVVVVVVVVV
      VVVVVVVVVVVVVVVV
      VVVVVVVVVVVVVVVV
      VVVVVVVVVVVWVVVV
      VVVVVVVVVVVWVVVV
      VVVVVVWVVVVVVVVV
      VVVVVVVVVVVVVVVV
      VVVVVVVVVVVVVVVV
  pit_edge:
    base: pit
    from_top: true
    pixels: |
      qqqqqqqqqqqqqqqq
      qWqWqWqWqWqWqWqW
      WWWWWWWWWWWWWWWW
      W.W.W.W.W.W.W.W.
      .W...W...W...W..
  hero_body:
    pixels: |
      .....bcb.bcb....
      ....bcwwbcwwb...
      ....bcwkccwkb...
      ....bcwkccwkb...
      ....bcccccccb...
      ....bcpcbbbbb...
      .....bcccccb....
      .....btcwwcb....
      ....bctcwwctb...
      ....bbtcwwcb....
      .....bttcctb....
      ................
      ................
  hero:
    base: hero_body
    pixels: |
      ......t...t.....
      .....ccc..ccc...
  hero_step:
    base: hero_body
    pixels: |
      .....tt....tc...
      ....cc......c...
  hero_jump:
    pixels: |
      .....bcb.bcb....
      ....bcwkbcwkb...
      ....bcwkccwkb...
      ....bcwwccwwb...
      ....bcccccccb...
      ....bcpcckkcb...
      ....cbcccppbc...
      ....ctbcwwctc...
      ......bcwwcb....
      ......btwwtb....
      ......bttttb....
      ......tb..t.....
      .....cc..cc.....
  hero_slide:
    pixels: |
      ....bcb.bcb.c...
      ....wwcbwwcbc...
      ....kwcckwcbc...
      ....kwcckwctc...
      ....cccccccbb...
      ....bbbbcpcb....
      .....bcccccbc...
      .....btcwwctc...
      .....btcwwcb....
      .....btcwwcb....
      ......bttcttc...
      .......bbbbtc...
      ............c...
  hero_down:
    pixels: |
      ....bbb..bbb....
      ...bkckbbkckb...
      ...bckcccckcb...
      .bbckckcckckcbb.
      bccccccppccccctb
      .bttttttptttttb.
  spawn: {base: hero}
