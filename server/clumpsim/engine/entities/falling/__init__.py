"""Blocks in free fall."""
