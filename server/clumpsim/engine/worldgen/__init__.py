"""What a seed makes."""
