version: 1
description: Plays at first sight. It knows only what the camera has shown, reacts late, and has lapses.
colour: "#f0e442"
first_sight: true
sparing: [sprint]
timing_error_ms: 50
aim_error: 0.4
thinking_ms: 83
lapse_chance: 0.05
reaction_ms: 250
inattention: 10
inattention_ms: 400
skill_spread: 0.6
caution: 1.5
haste: 0.05
