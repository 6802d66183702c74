"""Finding the collection systems that players built."""
