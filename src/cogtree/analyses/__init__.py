"""Analyses made of several fits."""
