"""What is worked out from a compiled model: its mirror, its linkages, and whether it fits."""
