"""The WebSocket protocol of docs/protocol.md."""
