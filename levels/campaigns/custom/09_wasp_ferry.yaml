version: 1
legend:
  w: wasp
enemies:
  wasp: {behaviour: fly, path: [[0, 5]], speed: 2.5, looks_like: flyer}
platforms:
  - {start: [8, 13], via: [[16, 13], [16, 9]], end: [23, 9], width: 3, speed: 4}
  - {start: [35, 9], via: [[41, 9], [44, 11], [48, 11]], end: [42, 15], at_the_end: loop, width: 3, speed: 4}
