"""Sweeps: one scenario under many settings and seeds, and the advice that follows.

plan -> workers or cluster (each run by measuring) -> results -> advice -> table and report.
"""
