version: 1
description: Never sprints, is slow to decide, and presses about 60 ms early or late.
colour: "#56b4e9"
never: [sprint]
timing_error_ms: 60
aim_error: 0.5
thinking_ms: 100
lapse_chance: 0.05
caution: 2
haste: 0.05
classic:
  sense_frames: 3
