"""The wire format, an async client with a mirror of the world, and the terminal view."""
