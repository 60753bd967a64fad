version: 1
physics:
  wall_jump: true
  spring_height: 7
