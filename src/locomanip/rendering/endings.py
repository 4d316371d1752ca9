"""How each episode ended, in words, for whoever watches one world."""

from typing import Any

from locomanip.core.task import SUCCESS, is_failure


class Endings:
    """Prints how each episode of a `gym.make` env ends. Call `watch` after each step.

    It reads the env and not what `step` returned, so that a loop has nothing to pass on. The reset
    that follows an ending may come before or after `watch`.
    """

    def __init__(self, env: Any) -> None:
        self._loop = env.unwrapped.loop
        self._limit = env.unwrapped._step_limit(env.spec.max_episode_steps if env.spec else None)
        self._key, self._steps = self._clock()
        self._seen, self._count, self._told = self._result(), 0, False
        self.last = ""
        """The last line that it printed."""

    def watch(self) -> bool:
        """Whether an episode has ended since the last call, for which it prints a line."""
        (key, steps), count = self._clock(), self._count
        if key != self._key or steps < self._steps:
            # A reset leaves the flags of the step before it, which this has then not seen.
            if not steps and (self._steps or self._result() != self._seen):
                self._tell(self._steps + 1, self._outcome(self._steps + 1))
            if self._steps:
                self._tell(self._steps, "restarted by the user")
            self._told = False
        if steps:
            self._tell(steps, self._outcome(steps))
        self._key, self._steps, self._seen = key, steps, self._result()
        return self._count > count

    def _clock(self) -> tuple[bytes, int]:
        """What tells this episode from others, and the steps of the env that it has lasted."""
        state = self._loop.state
        return state.random.episode_key.tobytes(), int(state.steps[0]) // state.task.control_steps

    def _result(self) -> list[bytes]:
        """Of the last step. It tells whether there was one between two resets."""
        loop = self._loop
        return [array.tobytes() for array in (loop.reward_terms, loop.terminations, loop.diverged)]

    def _outcome(self, steps: int) -> str:
        """Empty if the episode goes on."""
        loop, task = self._loop, self._loop.task
        ends = zip(task.terminations, loop.terminations[0], strict=True)
        names = [name for name, ended in ends if ended]
        if loop.diverged[0]:
            return "failure (the physics diverged)"
        if failures := [name for name in names if is_failure(name, task.terminations[name])]:
            return f"failure ({', '.join(failures)})"
        if names:
            return SUCCESS if SUCCESS in names else f"finished ({', '.join(names)})"
        return "time-out" if self._limit and steps >= self._limit else ""

    def _tell(self, steps: int, outcome: str) -> None:
        if outcome and not self._told:
            self._count, self._told = self._count + 1, True
            seconds = steps * self._loop.state.period
            self.last = f"Episode {self._count} ended at {seconds:.2f} s: {outcome}"
            print(self.last, flush=True)
