# Pixel art, 16 pixels to a tile; see docs/architecture.md for the format. Figures face right.
# A factory at night, and a maintenance robot with a lamp for an eye.
version: 1
sky: ["#0a131c", "#1b3340"]
hills: false
palette:
  k: "#0c1118"
  w: "#f7fafc"
  s: "#c3ced8"
  m: "#8896a6"
  n: "#5a6778"
  o: "#394453"
  d: "#36505a"
  e: "#273b45"
  f: "#45636d"
  h: "#a5c4c4"
  i: "#67898f"
  a: "#f2ead0"
  g: "#c4b78f"
  j: "#7f7456"
  c: "#a6f7c9"
  t: "#45c28f"
  b: "#23705a"
  y: "#ffe97f"
  u: "#f2a93b"
  v: "#a8641f"
  r: "#f5574f"
  q: "#a52f3d"
  p: "#b48ae0"
  l: "#6d479e"
  C: "#7ff0b050"
  x: "#ffffff10"
  z: "#00000030"
  Z: "#00000058"
  V: "#040408"
  W: "#38121c"
sprites:
  air: {pixels: "................"}
  ground:
    top: deck
    pixels: |
      ffffffffffffffff
      fdddddddddddddde
      fdfddddddddddfde
      fdeddddddddddede
      fdddddddddddddde
      fdddddddddddddde
      fddddeeeeeedddde
      fddddffffffdddde
      fddddeeeeeedddde
      fddddffffffdddde
      fdddddddddddddde
      fdddddddddddddde
      fdfddddddddddfde
      fdeddddddddddede
      fdddddddddddddde
      eeeeeeeeeeeeeeee
  deck:
    base: ground
    from_top: true
    pixels: |
      hhhhhhhhhhhhhhhh
      iiiiiiiiiiiiiiii
      ieiiieiiieiiieii
      eeeeeeeeeeeeeeee
  stone:
    symmetric: true
    recolour: {k: e}
    pixels: |
      nmmmmmmm
      onnnnnnn
      onsnoooo
      onnnnkkk
      ononnnkk
      onoknnnk
      onokknnn
      onokkknm
      onokkknn
      onokknnn
      onoknnnk
      ononnnkk
      onnnnkkk
      onsnmmmm
      onnnnnnn
      oooooooo
  one_way:
    symmetric: true
    from_top: true
    pixels: |
      hhhhhhhh
      iiiiiiii
      i..ii..i
      .ii..ii.
      ffffffff
  ladder:
    symmetric: true
    pixels: |
      ..mnssss
      ..mnnnnn
      ..mn....
      ..mn....
      ..mnssss
      ..mnnnnn
      ..mn....
      ..mn....
      ..mnssss
      ..mnnnnn
      ..mn....
      ..mn....
      ..mnssss
      ..mnnnnn
      ..mn....
      ..mn....
  lift:
    symmetric: true
    pixels: |
      ssssssss
      mmmmmmmm
      nctnnctn
      nnnnnnnn
      ..ommo..
      ...cc...
  backdrop:
    pixels: |
      zzxxxZzzzzzzzzzz
      zzxxxZzzzzzzzzzz
      zzxxxZzzzzzzzzzz
      zzxxxZzzzZzZzZzz
      zzxxxZzzzZzZzZzz
      zzxxxZzzzZzZzZzz
      zzxxxZzzzZzZzZzz
      zxxxxxzzzZzZzZzz
      zzzzzZzzzzzzzzzz
      zxxxxxzzzzzzzzzz
      zzxxxZzzzzzzzzzz
      zzxxxZzzzzzzzzzz
      xxxxxxxxxxxxxxxx
      xxxxxxxxxxxxxxxx
      ZZxxxZZZZZZZZZZZ
      zzxxxZzzzzzzzzzz
  goal:
    symmetric: true
    top: goal_top
    pixels: |
      .omnCCCC
      .omnCCCC
      .ocnCCCC
      .omncCCC
      .omnCCCC
      .omnCCCC
      .ocnCCCC
      .omncCCC
      .omnCCCC
      .omnCCCC
      .ocnCCCC
      .omncCCC
      .omnCCCC
      .omnCCCC
      .ocnCCCC
      .omncCCC
  goal_top:
    symmetric: true
    pixels: |
      .ossssss
      .omnnncc
      .omnoooo
      .omnCCCC
      .omnCCCw
      .omnCCww
      .ocnCwww
      .omnCwwC
      .omnCwCC
      .omnCCCC
      .ocnCCCC
      .omncCCC
      .omnCCCC
      .omnCCCC
      .ocnCCCC
      .omncCCC
  energy:
    pixels: |
      .......ss.......
      .....mssssm.....
      .....bttctb.....
      .....bttwtb.....
      .....btwwtb.....
      .....bwwwwb.....
      .....btwwtb.....
      .....btwttb.....
      .....btcttb.....
      .....mssssm.....
      .....nnnnnn.....
      ................
      ................
  spikes:
    symmetric: true
    unsupported: mine
    pixels: |
      ...ww...
      ...ww...
      ..swsm..
      ..swsm..
      .sswsmn.
      rrkkrrkk
      qkkqqkkq
  mine:
    symmetric: true
    pixels: |
      w......w
      .ws...ws
      .ssm.mss
      ..mqqqqq
      ...qrrrr
      ..mqrrrk
      .wsqrrky
      wssqrkyw
      wssqrkyw
      .wsqrrky
      ..mqrrrk
      ...qrrrr
      ..mqqqqq
      .ssm.mss
      .ws...ws
      w......w
  pit:
    top: pit_edge
    pixels: |
      VVVVVVVVVVVVVVVV
      VVVVVVVVVVVVVVVV
      VVVVVVVVVVVVVVVV
      VVWWVVVVVVVVVVVV
      VVVVVVVVVVVVVVVV
      VVVVVVVVVVVVVVVV
      VVVVVVVVVVWVVVVV
      VVVVVVVVVVVVVVVV
      VVVVVVVVVVVVVVVV
      VVVVVVVVVVVVVVVV
      VVVVVVVVVVVVVVVV
      VVVVVVVVVVVVVVVV
      VVVVVVVVVVVVVWWV
      VVVVVVWVVVVVVVVV
      VVVVVVVVVVVVVVVV
      VVVVVVVVVVVVVVVV
  pit_edge:
    base: pit
    from_top: true
    pixels: |
      qqqqWWWWqqqqWWWW
      qqqWWWWqqqqWWWWq
      WWWWWWWWWWWWWWWW
      .W.W.W.W.W.W.W.W
      ...W...W...W...W
  hero_body:
    pixels: |
      ......vuuv......
      ....jjjjjjjj....
      ...jaawwaaaaj...
      ...jaaaakkkkj...
      ...jgmgakywkj...
      ...jaaaakyykj...
      ...jggaaakkaj...
      ....jjggggjj....
      ...vuaaaaajsm...
      ...vuatawamss...
      ...vugaaagj.m...
      ....jjggggj.....
      ................
      ................
  hero:
    base: hero_body
    pixels: |
      ......m..m......
      .....ggg.ggg....
  hero_step:
    base: hero_body
    pixels: |
      ....gm....m.....
      ....gg....ggg...
  hero_jump:
    base: hero_body
    pixels: |
      .....m....mgg...
      ....gg..........
  hero_climb:
    pixels: |
      ...s..vuuv......
      ...sjjjjjjjj....
      ...maawwaaaaj...
      ...maaaaaaaaj...
      ...mgagagagaj...
      ...mggggggggj...
      ...mjjggggjj....
      ....javuuvaj....
      ....javyuvajm...
      ....jgvuuvgjm...
      .....jggggj.s...
      ......m.ggg.....
      ......m.........
      .....ggg........
  hero_hurt: {base: hero_jump, recolour: {'a': 'w', 'g': 'w', 'm': 'w', 'j': 'r', 'k': 'r', 'y': 'w', 'u': 'w', 'v': 'r', 't': 'r'}}
  hero_down:
    pixels: |
      ......m.........
      .......m........
      ......m.........
      ........jjjjjj..
      .vuu...jggggggj.
      jjjjjj.jgrgrggj.
      jggggjnjggrgggj.
      jgogjjjjjrgrjjj.
      mjjjjjm.jjjjjj.s
  spawn: {base: hero}
  shot:
    pixels: |
      ......tccc......
      ....tccwwwc.....
      ....tccwwwc.....
      ......tccc......
  enemy_shot:
    pixels: |
      ......rrr.......
      .....rryrr......
      .....rywyr......
      .....rryrr......
      ......rrr.......
  gunner:
    pixels: |
      ...r............
      ...n............
      ..lllllll.......
      .lpppppppl......
      .lppkkkkkl...mm.
      .lppkrryklnssmk.
      .lppkkkkklnnnmk.
      .llpppppll...mm.
      ..lllllll.......
      ..ooooooooooo...
      .osmosmosmosmo..
      ..ooooooooooo...
  bat:
    pixels: |
      .p...........p..
      .pp.........pp..
      .lpp.l...l.ppl..
      .lppplllllpppl..
      ..lplppppplpl...
      ...llprpprll....
      ....lpyppyl.....
      ....lpppppl.....
      .....lwlwl......
      ......m.m.......
  bat_flap:
    pixels: |
      ................
      .....l...l......
      .....lllll......
      ...llpppppll....
      ..lplprpprlpl...
      .lpplpyppylppl..
      .lpplppppplppl..
      .ppl.lwlwl.lpp..
      .pp...m.m...pp..
      .p...........p..
  boss_body:
    pixels: |
      ...mm...u.......
      ...no..uy..mm...
      ...nollllllno...
      ..llppppppppll..
      ..lpppkkppkkpl..
      ..lppprykkyrpl..
      ..lppppppppppl..
      .mnlpkkkkkkkkmm.
      .snlkukukukkmsk.
      .snlkykykykkmsk.
      .mnlkrkrkrkklmm.
      .sslppppppppl...
      .s.llllllllll...
      ................
      ................
      ................
  boss:
    base: boss_body
    pixels: |
      ....no....no....
      ...mnno..mnno...
      ..smmmmo.smmmmo.
  boss_jump:
    base: boss_body
    pixels: |
      ...mnno..mnno...
      ...uyyu..uyyu...
      ....rr....rr....
