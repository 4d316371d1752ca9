"""rsl_rl's PPO, with an asymmetric critic."""
