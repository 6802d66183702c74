"""Dropped items: where they are kept, how they appear, move and sleep."""
