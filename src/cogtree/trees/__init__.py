"""The tree type and what is done to trees."""
