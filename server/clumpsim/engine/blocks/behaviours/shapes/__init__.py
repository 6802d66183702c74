"""Blocks whose state follows the shapes around them."""
