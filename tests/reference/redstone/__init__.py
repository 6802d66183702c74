"""How blocks react to one another: updates, power, pistons and shapes, a file for each family."""
