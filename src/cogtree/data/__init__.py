"""The cognate matrix and its encodings."""
