"""rsl_rl's SAC, with an asymmetric critic."""
