"""Terms that help to train the H1-2, beyond the paper's. None of them reaches the actor."""

from locomanip import observations, rewards, terminations
from locomanip.core import Observation, Task, Term
from locomanip.robots.h1_2 import HANDS, ROBOT, SOLE_SITES
from locomanip.sensors.balance import Pendulum
from locomanip.tasks.h1_2 import force_stand, kitchen
from locomanip.tasks.h1_2.standing import FEET

STANCE = (0.02, 0.0, 0.96)
"""From the middle of the ankles to the pelvis, in m."""
PENDULUM = Pendulum(ROBOT.foot_frames, seconds=0.31, sole_ahead=0.044)

REWARDS: dict[str, Term] = {
    "hand_drift": rewards.HandsInPlace(HANDS, ROBOT.foot_frames, STANCE),
    "foot_drift": rewards.FootTravel(ROBOT.foot_frames),
    "imbalance": rewards.Imbalance(PENDULUM),
    "marching": rewards.Marching(SOLE_SITES, FEET),
    "missed_step": rewards.MissedStep(PENDULUM, FEET),
}


def toppling(limit: float) -> Term:
    """Give up at an imbalance of `limit`, in m. The rest of such a fall teaches little."""
    return terminations.Toppling(PENDULUM, limit)


def critic_extras(task: Task) -> dict[str, Observation]:
    """The critic's own forces become a latent, so the task's true ones are among these."""
    return {
        "true_force": task.critic_observations["hand_force"],
        "hand_drift": Observation(observations.HandDrift(HANDS, ROBOT.foot_frames, STANCE)),
        "balance": Observation(observations.CentreOfMass(ROBOT.foot_frames)),
        "capture_point": Observation(observations.CapturePoint(PENDULUM)),
        "heading": Observation(observations.heading),
        "foot_force": Observation(observations.ContactForces(FEET)),
    }


STAND, PICK, DOOR = (
    {
        "rewards": REWARDS,
        "terminations": {"toppling": toppling(0.35)},
        "critic_observations": critic_extras(task),
    }
    for task in (force_stand.TASK, kitchen.PICK, kitchen.DOOR)
)
