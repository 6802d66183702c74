"""The places that a viewer may want to go to: piles, counters and farms."""
