"""Water and lava."""
