"""A real package, because opensimplex installs one named `tests` that would hide this folder."""
