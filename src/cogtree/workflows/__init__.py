"""Whole jobs: analyses run together, and written to a folder."""
