"""The tiles of `bomberman`."""

from levels.legend import Legend, Role, Tile

LEGEND = Legend(
    (
        Tile("air", ".", Role.EMPTY, "Floor"),
        Tile("wall", "#", Role.SOLID, "Stops players, enemies and blasts"),
        Tile("brick", "?", Role.SOLID, "A blast breaks it"),
        Tile("bomb_brick", "C", Role.SOLID, "A brick that hides one more bomb"),
        Tile("range_brick", "F", Role.SOLID, "A brick that hides a longer blast"),
        Tile("speed_brick", "S", Role.SOLID, "A brick that hides speed"),
        Tile("extra_bomb", "c", Role.PICKUP, "One more bomb at a time"),
        Tile("extra_range", "f", Role.PICKUP, "Blasts reach a tile farther"),
        Tile("extra_speed", "s", Role.PICKUP, "Walk as fast as a sprint"),
        Tile("spawn", "P", Role.SPAWN, "Where the player starts"),
        Tile("goal", "G", Role.GOAL, "The exit"),
        Tile("hidden_goal", "@", Role.GOAL, "The exit, under a brick"),
        Tile("drifter", "E", Role.ENEMY, "Slow, and never chases"),
        Tile("chaser", "k", Role.ENEMY, "Chases at half of its turns"),
        Tile("hunter", "K", Role.ENEMY, "As fast as the player, and nearly always chases"),
        Tile("ghost", "M", Role.ENEMY, "Slow, and passes through bricks"),
        Tile("wisp", "B", Role.ENEMY, "Quicker, and passes through bricks"),
    )
)
