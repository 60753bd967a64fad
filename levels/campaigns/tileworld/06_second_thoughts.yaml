version: 1
physics:
  target_score: 340
  thinking_cost: 1
