"""Tree search and fitting."""
