"""Sweeps: one scenario under many settings and seeds, and the advice that follows.

plan -> workers or cluster -> results -> warnings and comparison -> advice -> table and report.
"""
