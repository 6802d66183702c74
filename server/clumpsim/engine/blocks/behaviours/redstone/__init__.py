"""Redstone: what gives, carries and takes power."""
