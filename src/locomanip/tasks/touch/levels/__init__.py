"""The levels at which the robot is controlled: the planner, the whole body, and the joints."""
