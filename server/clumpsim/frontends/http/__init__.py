"""Plain HTTP on the WebSocket's port: the viewer's files, health and metrics."""
