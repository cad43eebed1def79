"""Drawings and the HTML page."""
