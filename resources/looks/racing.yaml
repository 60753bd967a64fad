# Smooth shapes, 100 units to a tile; see docs/architecture.md for the format. Figures face right.
# The tarmac is exactly the road of engines/racing/shapes.py, and barriers stand just outside it.
version: 1
sky: ["#2f6140", "#2c5b3d"]
hills: false
sprites:
  air: {svg: ""}
  bare_straight:
    svg: |
      <path d="M0 20H100M0 80H100" stroke="#244b32" stroke-width="14"/>
      <path d="M0 20H100M0 80H100" stroke="#dde3ea" stroke-width="6"/>
      <path d="M0 20H100M0 80H100" stroke="#8794a3" stroke-width="6" stroke-dasharray="2 23" stroke-dashoffset="13.5"/>
      <rect y="20" width="100" height="60" fill="#3a3f4a"/>
  straight_across:
    base: bare_straight
    svg: <path d="M7 50H100" stroke="#757d8c" stroke-width="1.5" stroke-dasharray="11 14"/>
  straight_down: {base: straight_across, turn: 90}
  smooth_bottom_right:
    svg: |
      <path d="M20 0A20 20 0 0 1 0 20M80 0A80 80 0 0 1 0 80" stroke="#244b32" stroke-width="14"/>
      <path d="M20 0A20 20 0 0 1 0 20M80 0A80 80 0 0 1 0 80" stroke="#f1f4f8" stroke-width="8"/>
      <path d="M20 0A20 20 0 0 1 0 20" stroke="#d8453e" stroke-width="8" stroke-dasharray="7.85 7.85"/>
      <path d="M80 0A80 80 0 0 1 0 80" stroke="#d8453e" stroke-width="8" stroke-dasharray="8.98 8.98"/>
      <path d="M20 0A20 20 0 0 1 0 20V80A80 80 0 0 0 80 0Z" fill="#3a3f4a"/>
      <path d="M50 0A50 50 0 0 1 0 50" stroke="#757d8c" stroke-width="1.5" stroke-dasharray="11 15.2" stroke-dashoffset="18.6"/>
  smooth_bottom_left: {base: smooth_bottom_right, turn: 90}
  smooth_top_left: {base: smooth_bottom_right, turn: 180}
  smooth_top_right: {base: smooth_bottom_right, turn: 270}
  sharp_bottom_right:
    svg: |
      <path d="M20 0V20H0M80 0V80H0" stroke="#244b32" stroke-width="14"/>
      <path d="M80 0V80H0" stroke="#f5c542" stroke-width="8"/>
      <path d="M80 0V80H0" stroke="#1b1e26" stroke-width="8" stroke-dasharray="6 8"/>
      <path d="M18 0H24L36 16V36H16L0 24V18H18Z" fill="#f5c542"/>
      <path d="M19 19L33 33M19 9L33 23M9 19L23 33" stroke="#1b1e26" stroke-width="3"/>
      <path d="M18.5 0V18.5H0" stroke="#dde3ea" stroke-width="3"/>
      <path d="M20 0L32 16V32H16L0 20V80H80V0Z" fill="#3a3f4a"/>
      <path d="M52 8L54 19M56 33V44M44 56H33M19 54L8 52" stroke="#757d8c" stroke-width="1.5"/>
  sharp_bottom_left: {base: sharp_bottom_right, turn: 90}
  sharp_top_left: {base: sharp_bottom_right, turn: 180}
  sharp_top_right: {base: sharp_bottom_right, turn: 270}
  oil_across:
    base: bare_straight
    svg: |
      <path d="M1 46C0 30 8 22 24 24S44 20 60 23 92 20 97 34 102 58 96 69 72 76 58 77 36 74 20 77 2 64 1 46Z" fill="#14151d"/>
      <path d="M16 48C20 34 36 36 46 38M52 64C66 68 80 62 84 52" stroke="#6e56b8" stroke-width="2.5" stroke-linecap="round"/>
      <path d="M22 51C26 41 36 42 43 43M57 59C66 61 75 58 78 51" stroke="#2f9aa8" stroke-width="2" stroke-linecap="round"/>
  oil_down: {base: oil_across, turn: 90}
  gravel_across:
    base: bare_straight
    svg: |
      <rect y="20" width="100" height="60" fill="#94794f"/>
      <path d="M0 41H100M0 59H100" stroke="#866c45" stroke-width="7"/>
      <path d="M7 27h2M29 31h1M51 26h2M80 30h1M14 50h1M41 48h2M66 52h1M91 49h2M5 71h1M33 74h2M58 69h1M84 73h2"
            stroke="#c2aa7d" stroke-width="2.5" stroke-linecap="round"/>
      <path d="M18 34h1M64 33h1M93 25h1M26 55h1M53 44h1M77 61h1M20 67h1M46 65h1M70 76h1"
            stroke="#5f4b2f" stroke-width="2" stroke-linecap="round"/>
  gravel_down: {base: gravel_across, turn: 90}
  goal:
    base: bare_straight
    joined: {north: goal_down, south: goal_down, down: goal_down}
    svg: |
      <rect x="38.75" y="20" width="22.5" height="60" fill="#f1f4f8"/>
      <path d="M42.5 20V80M57.5 20V80M50 80V20" stroke="#14151d" stroke-width="7.5" stroke-dasharray="7.5 7.5"/>
  goal_down: {base: goal, turn: 90}
  start_across:
    base: bare_straight
    svg: |
      <path d="M36 36H28V64H36M64 36H72V64H64" stroke="#f1f4f8" stroke-width="2"/>
      <path d="M34 14H66M34 86H66" stroke="#14151d" stroke-width="11" stroke-linecap="round"/>
      <path d="M36 14h.1M50 14h.1M64 14h.1M36 86h.1M50 86h.1M64 86h.1" stroke="#5ee08a" stroke-width="7" stroke-linecap="round"/>
  start_down: {base: start_across, turn: 90}
  # With road at both ends, only the finish can say which way the race goes, so no car is shown.
  spawn:
    base: start_across
    joined: {west: spawn_west, north: spawn_north, south: spawn_south, across: start_across, down: start_down}
    svg: |
      <rect x="32" y="41" width="36" height="18" rx="8" fill="#f2635f"/>
      <path d="M53 43L59 44.5Q61 50 59 55.5L53 57Z M42 44V56L38 55V45Z" fill="#1d2735"/>
  spawn_south: {base: spawn, turn: 90}
  spawn_west: {base: spawn, turn: 180}
  spawn_north: {base: spawn, turn: 270}
  car:
    svg: |
      <path d="M16 28H34M16 72H34M64 28H80M64 72H80" stroke="#0c0d12" stroke-width="9"/>
      <rect y="27" width="100" height="46" rx="20" fill="#f1f4f8"/>
      <path d="M3 46H98V54H3Z" fill="#f2635f"/>
      <path d="M56 32L71 36Q76 50 71 64L56 68Q59 50 56 32Z M31 34V66L21 63V37Z" fill="#1d2735"/>
      <path d="M87 34L93 39M87 66L93 61" stroke="#ffe27a" stroke-width="5" stroke-linecap="round"/>
      <rect x="4" y="28" width="9" height="44" rx="3" fill="#a83a4c"/>
  braking_car:
    base: car
    svg: <path d="M5 33V42M5 58V67" stroke="#ff3b30" stroke-width="10" stroke-linecap="round"/>
  smoke:
    svg: |
      <path d="M4 40H36M4 60H36" stroke="#14151d" stroke-opacity="0.6" stroke-width="4"/>
      <g fill="#dde3ea" fill-opacity="0.4">
        <circle cx="27" cy="39" r="6"/><circle cx="27" cy="61" r="6"/><circle cx="13" cy="37" r="9"/><circle cx="13" cy="63" r="9"/>
      </g>
  burst:
    svg: |
      <path d="M72 22L77 39 94 33 85 48 99 57 82 60 85 78 71 66 59 79 59 61 43 55 58 46 52 29 67 37Z" fill="#f2a63c"/>
      <circle cx="71" cy="51" r="10" fill="#ffe27a"/>
