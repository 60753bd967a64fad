version: 1
description: Plays at first sight. It knows only what the camera has shown, reacts late, and has lapses.
colour: "#f0e442"
first_sight: true
sparing: [sprint]
aim_error: 0.5
thinking_ms: 50
lapse_chance: 0.1
reaction_ms: 200
inattention_ms: 250
caution: 1.5
haste: 0.05
# Fitted to people by `playprobe fit-newcomer`; see docs/newcomer.md.
timing_error_ms: 25
inattention: 32
skill_spread: 1.2
pauses: 220
