version: 1
saws:
  - {start: [31, 15], end: [31, 21], diameter: 2, period: 2}
  - {start: [52.5, 21], end: [52.5, 15], diameter: 2, period: 1.6}
  - {start: [53, 2], end: [53, 9], diameter: 2, period: 2.2}
