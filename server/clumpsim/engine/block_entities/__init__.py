"""Blocks with a state of their own, such as a chest's items or a hopper's cooldown."""
