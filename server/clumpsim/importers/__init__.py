"""Users' own worlds and builds. Their files are only ever read."""
