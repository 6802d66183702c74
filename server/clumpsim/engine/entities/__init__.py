"""Entities other than items."""
