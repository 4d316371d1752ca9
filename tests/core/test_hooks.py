"""A term's optional attributes and methods take effect, whatever kind of callable has them."""

from dataclasses import dataclass

import gymnasium as gym
import pytest
from helpers import WALK, actions, play, started

from locomanip.commands import VelocityCommand
from locomanip.core import runs
from locomanip.events import Every, Push


@pytest.mark.parametrize(("when", "calls"), [("reset", 1), ("posed", 1), ("step", 3)])
def test_an_event_runs_at_its_moment(when, calls):
    @runs(when)
    def count(state, mask):
        state.memory(count)[:] += mask

    env = started(WALK, events={"count": count})
    play(env, actions(env, 3))
    assert env.loop.state.memory(count).tolist() == [calls]


def test_an_unknown_moment_is_blamed_on_its_event_alone():
    with pytest.raises(ValueError, match=r"^event 'late' has when='later'.*'posed'"):
        gym.make(WALK, events={"late": runs("later")(lambda state, mask: None)})


@dataclass(frozen=True)
class EagerCommand(VelocityCommand):
    eager = True


@dataclass(frozen=True)
class EagerPush(Push):
    eager = True


def test_a_command_and_a_repeated_event_can_be_eager():
    changes = {
        "commands": {"velocity": EagerCommand()},
        "events": {"kick": Every(1.0, 2.0, EagerPush((1.0, 0.0, 0.0)))},
    }
    with pytest.warns(RuntimeWarning, match="is marked `eager`") as caught:
        started(WALK, 2, device="warp-cpu", randomize=False, **changes)
    named = {str(own.message).partition(" cannot")[0] for own in caught}
    assert {"command 'velocity'", "event 'kick'"} <= named
