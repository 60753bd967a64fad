"""A run-and-jump game with stompable enemies, blocks and power-ups."""
