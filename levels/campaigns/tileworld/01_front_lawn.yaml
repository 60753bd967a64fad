version: 1
physics:
  target_score: 450
