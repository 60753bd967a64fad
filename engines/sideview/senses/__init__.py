"""What the networks of each preset sense, beyond `route_senses`."""
