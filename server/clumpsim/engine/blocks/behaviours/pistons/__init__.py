"""Pistons, and the blocks that they move."""
