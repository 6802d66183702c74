"""The network shell around a world.

Three threads share the work. The event loop owns the sockets. The engine thread alone touches the
world: it ticks, runs commands and takes copies. The stream thread turns those copies into frames.
"""
