"""The terminal view, on Textual."""
