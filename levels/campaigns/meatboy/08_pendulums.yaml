version: 1
saws:
  - {start: [9, 9.5], end: [19, 9.5], diameter: 2, period: 3}
  - {start: [27.5, 2], end: [27.5, 12], diameter: 2.5, period: 2.4}
  - {start: [43.5, 12], end: [43.5, 2], diameter: 2.5, period: 2}
  - {start: [60, 2], end: [60, 12], diameter: 3, period: 1.8}
