version: 1
description: Sprints when it chooses, and presses about 35 ms early or late.
colour: "#e69f00"
timing_error_ms: 35
aim_error: 0.3
thinking_ms: 50
lapse_chance: 0.02
caution: 1.5
haste: 0.1
