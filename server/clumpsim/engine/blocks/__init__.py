"""Blocks: their storage, the one path that writes them, updates and scheduled ticks."""
