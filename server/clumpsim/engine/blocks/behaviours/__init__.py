"""What blocks do, one file for each. `engine.registry` lists them."""
