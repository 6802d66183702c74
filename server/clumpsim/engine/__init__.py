"""The simulation. It knows no clock, socket or file."""
