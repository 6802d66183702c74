"""Finding the items that merge, and merging them in the game's order."""
