"""Sweeps of a real server's settings, on its own farms and on the standard ones.

worlds -> sites -> trying_out -> farms; subject -> candidates; both -> survey -> evidence ->
recommendation or portability -> outputs. `advising` leads through these.
"""
