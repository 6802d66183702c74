"""The ways to reach a hosted world: the WebSocket, plain HTTP and the console."""
