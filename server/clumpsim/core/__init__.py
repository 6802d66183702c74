"""Small helpers that every layer may use. They import nothing from the other packages."""
