"""Models bound to data: their parameters, and the kernel family that scores them."""
