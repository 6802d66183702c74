"""Saves in the Anvil format: their folders, region files and chunks."""
