version: 1
platforms:
  - {start: [13, 11], end: [22, 11], width: 3, speed: 3.5}
  - {start: [38, 11], end: [38, 5], width: 3, speed: 3}
  - {start: [51, 5], end: [60, 5], width: 3, speed: 4}
  - {start: [70, 8], end: [76, 8], width: 2, speed: 3}
  - {start: [86, 10], end: [80, 10], width: 2, speed: 3}
