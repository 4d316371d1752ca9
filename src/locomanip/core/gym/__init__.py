"""The parts that `TaskEnv` and `TaskVectorEnv` are made of."""
