"""The server's standard streams: typed commands, their replies and the log."""
