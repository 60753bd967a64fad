version: 1
platforms:
  - {start: [10, 10], end: [22, 10], width: 3, speed: 3.5}
  - {start: [38, 11], end: [38, 6], width: 3, speed: 3}
  - {start: [63, 8], end: [66, 6], width: 2, speed: 2}
