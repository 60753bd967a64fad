version: 1
physics:
  target_score: 460
  speed: 6
  shortest_life: 2
  longest_life: 5
  collision_penalty: 50
