# Colours of the window. theme.qss refers to them as $name.
version: 1
colours:
  void: "#0d0f16"
  window: "#171a23"
  panel: "#1e222e"
  raised: "#2a3040"
  line: "#353c50"
  text: "#e4e8f2"
  dim: "#98a1b8"
  disabled: "#5a6279"
  accent: "#4f8ff7"
  good: "#5fd39a"
  warning: "#f2c14e"
  bad: "#ff7a70"
  player: "#ffffff"
  more: "#ff8c1a"
  fewer: "#3fa7ff"
  region: "#c9b3ff"
  note: "#ffe9a8"
  # The attempts at a jump.
  made: "#5fd39a"
  early: "#56c2ff"
  late: "#ff8c1a"
  short: "#fff06a"
  long: "#b98cff"
  hit: "#ff4d7d"
# From the coolest cell of the death heatmap to the hottest. No orange or yellow, which crates and coins have.
heat: ["#9c3fc4", "#e0218a", "#ff2d4b", "#ffdfe2"]
