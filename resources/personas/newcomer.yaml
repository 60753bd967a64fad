version: 1
description: Plays at first sight. It knows only what the camera has shown, reacts late, and has lapses.
colour: "#f0e442"
first_sight: true
sparing: [sprint]
timing_error_ms: 30
aim_error: 0.8
thinking_ms: 50
lapse_chance: 0.1
reaction_ms: 200
inattention_ms: 600
caution: 0.3
haste: 0.05
# Fitted to people by `playprobe fit-newcomer`; see docs/newcomer.md.
inattention: 13
skill_spread: 1.2
pauses: 90
