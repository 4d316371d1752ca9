"""Adapters for learners that have their own env interface. Each imports its learner."""
