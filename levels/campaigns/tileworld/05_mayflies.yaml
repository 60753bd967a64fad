version: 1
physics:
  target_score: 460
  shortest_life: 1
  longest_life: 3
