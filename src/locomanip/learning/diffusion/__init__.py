"""A diffusion planner, which imitates demonstrations of manipulation by touch."""
