"""The mechanics of docs/mechanics.md as a plain program: one item at a time, every tick, no index.

It shares only raw data with the engine (block names, properties and shapes, item kinds, the rules'
defaults). Keep it that way, and keep it slow and obvious: it is what the engine is held to.
"""
