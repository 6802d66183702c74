"""Builds: litematics, Sponge schematics and structure files."""
