"""Runs a world in real time for the frontends. It knows no socket.

Three threads share the work. The event loop schedules it. The engine thread alone touches the
world: it ticks, runs commands and takes copies. The stream thread turns those copies into frames.
"""
