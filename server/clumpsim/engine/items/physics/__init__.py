"""An item's own tick, which no other item can influence."""
