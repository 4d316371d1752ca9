"""Many worlds on MuJoCo Warp, seen as torch tensors."""

import dataclasses
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import mujoco
import mujoco_warp as mjw
import numpy as np
import torch
import warp as wp

from locomanip.physics import graphs, room
from locomanip.physics.base import Array, Op
from locomanip.physics.devices import open_device
from locomanip.physics.forks import ForkGuard
from locomanip.physics.tensors import TensorPhysics

_MOCAP = "mocap_pos", "mocap_quat"
_STATE = (
    *("time", "qpos", "qvel", "act", "qacc_warmstart", "ctrl"),
    *("qfrc_applied", "xfrc_applied", "eq_active", *_MOCAP),
)
_FLAG = mjw.OverflowType
_HARMLESS = int(_FLAG.ITERATIONS | _FLAG.LS_ITERATIONS)
_PER_WORLD_FIELDS = {
    field.name
    for field in dataclasses.fields(mjw.Model)
    if getattr(field.type, "shape", ())[:1] == ("*",)
}


class WarpBatch(TensorPhysics):
    """On a CUDA device, physics and terms replay as graphs on Warp's stream.

    Forces read zero in an episode's first observation: solving for them after each reset would
    cost as much as a physics step.
    """

    dtype = torch.float32

    def __init__(
        self,
        model: mujoco.MjModel,
        num_worlds: int,
        substeps: int,
        device: str,
        max_contacts: int,
        max_constraints: int,
        term_bytes: int = 0,
    ) -> None:
        """`term_bytes` is the memory that each world needs besides its physics."""
        self.device = open_device(device)
        buffers = {"nconmax": max_contacts, "njmax": max_constraints}
        if num_worlds > room.UNCHECKED_WORLDS:
            _require_room(model, num_worlds, buffers, term_bytes, self.device)
        self._kept: list[object] = []  # What calls the driver when it is freed.
        self._guard = ForkGuard("This env's MuJoCo Warp", self._kept)
        super().__init__(model, num_worlds, substeps)
        self._room = f"max_contacts={max_contacts}, max_constraints={max_constraints}"
        # Warp frees its temporaries on CUDA's default stream. That waits for Warp's own stream,
        # but not for one that torch made, whose kernels might still be using them.
        on_gpu = self.device.type == "cuda"
        self._warp_stream = wp.get_stream(str(self.device)) if on_gpu else None
        self._stream = wp.stream_to_torch(self._warp_stream) if on_gpu else None
        with self._scope():
            self.m = mjw.put_model(model)
            self.m.opt.warn_overflow = 0
            self.d = mjw.make_data(model, num_worlds, **buffers)
        self.sensordata = self.data("sensordata")
        self._fields: dict[str, Array] = {}
        self._mask = self.zeros(dtype=torch.bool)
        self._overflow = self.zeros(dtype=torch.int32)
        self._seen_overflow = torch.zeros(
            num_worlds, dtype=torch.int32, device="cpu", pin_memory=on_gpu
        )
        self._kept += self.m, self.d, self._seen_overflow
        self._flags, self._qpos, self._qvel = map(self.data, ("overflow", "qpos", "qvel"))
        self._warned: set[str] = set()

        mask, diverged = wp.from_torch(self._mask), wp.from_torch(self.diverged)

        def recover() -> None:
            mjw.reset_data(self.m, self.d, diverged)
            self._update_sensors()

        # One substep a graph, since a graph may keep the scratch arrays of all that it holds.
        self._substep = self._warp_graph(lambda: mjw.step(self.m, self.d))
        self._recover = self._warp_graph(recover)
        self._reset = self._warp_graph(lambda: mjw.reset_data(self.m, self.d, mask))
        self._refresh = self._warp_graph(self._update_sensors)
        self._inspect = self.fuse([Op("divergence", self._find_diverged)])

    def data(self, name: str) -> Array:
        return wp.to_torch(getattr(self.d, name))

    def can_vary(self, name: str) -> bool:
        return name in _PER_WORLD_FIELDS

    def field(self, name: str) -> Array:
        if name not in self._fields:
            if not self.can_vary(name):
                raise ValueError(f"MuJoCo Warp cannot vary the model field {name!r} by world.")
            shared = getattr(self.m, name)
            own = self._fields[name] = wp.to_torch(shared).repeat_interleave(self.num_worlds, 0)
            setattr(self.m, name, wp.from_torch(own, dtype=shared.dtype))
        return self._fields[name]

    def step(self) -> None:
        with self._scope():
            for record in self.history.unbind(1):
                self._substep()
                record.copy_(self.sensordata)
            self._inspect()
            self._recover()
            self._seen_overflow.copy_(self._overflow, non_blocking=True)
        self._report_overflow()

    def reset(self, mask: Array) -> None:
        self._mask.copy_(mask)
        with self._scope():
            self._reset()

    def forward(self, mask: Array) -> None:
        self.history.masked_fill_(mask[:, None, None], 0.0)
        with self._scope():
            self._refresh()

    def arrays(self) -> dict[str, Array]:
        state = {name: self.data(name) for name in (*_STATE, "sensordata")}
        if self.model.nhistory:
            state["delay buffers"] = self.data("history")
        return state | self._fields | {"history": self.history}

    def host(self, world: int) -> tuple[mujoco.MjModel, mujoco.MjData]:
        model, data = self._host_world
        for name, values in self._fields.items():
            getattr(model, name).flat = self.numpy(values[world])
        for name in ("qpos", "qvel", "ctrl", "xfrc_applied", "eq_active", *_MOCAP):
            getattr(data, name).flat = self.numpy(self.data(name)[world])
        mujoco.mj_setConst(model, mujoco.MjData(model))
        mujoco.mj_forward(model, data)
        return model, data

    def fuse(self, ops: Sequence[Op]) -> Callable[[], None]:
        runs: list[Callable[[], None]] = []
        with self._scope():
            for stretch, obstacle in graphs.split(ops, self.device):
                run = super().fuse(stretch)
                if obstacle:
                    self._warn_once(
                        f"{stretch[0].name} cannot be captured in a CUDA graph, because it "
                        f"{obstacle}. It runs eagerly, which is slower."
                    )
                elif self._stream is not None:
                    run = graphs.capture(run, self._stream)
                    # A graph holds only addresses. Its ops keep the tensors behind them alive.
                    self._kept += run, stretch
                runs.append(run)

        def run_all() -> None:
            with self._scope():
                for run in runs:
                    run()

        return run_all

    def wait(self) -> None:
        if self._guard.forked:  # A child has started no work, and may close its copy.
            return
        if self._stream is not None:
            torch.cuda.synchronize(self.device)
        self._report_overflow()

    def asarray(self, values: Any, dtype: Any = None) -> Array:
        self._guard.check()
        return super().asarray(values, dtype)

    def copy(self, array: Array) -> Array:
        self._guard.check()
        return super().copy(array)

    def numpy(self, array: Array) -> np.ndarray:
        self._guard.check()
        return super().numpy(array)

    @contextmanager
    def _scope(self) -> Iterator[None]:
        """Run torch and Warp on our stream, after the caller's work so far and before its next."""
        self._guard.check()
        if self._stream is None:
            with wp.ScopedDevice("cpu"):
                yield
            return
        callers = torch.cuda.current_stream(self.device)
        self._stream.wait_stream(callers)
        try:
            with (
                torch.cuda.stream(self._stream),
                wp.ScopedStream(self._warp_stream, sync_enter=False),
            ):
                yield
        finally:
            callers.wait_stream(self._stream)

    def _warp_graph(self, launch: Callable[[], None]) -> Callable[[], None]:
        """Call it in `_scope`. The first call compiles, runs and captures, on any device.

        By then all model fields are in place.
        """
        graph = None

        def run() -> None:
            nonlocal graph
            if graph is not None:
                wp.capture_launch(graph)
                return
            launch()
            with graphs.no_garbage_collection(), wp.ScopedCapture() as capture:
                launch()
            graph = capture.graph
            self._kept.append(graph)

        return run

    def _update_sensors(self) -> None:
        for stage in (mjw.fwd_kinematics, mjw.sensor_pos, mjw.com_vel, mjw.sensor_vel):
            stage(self.m, self.d)

    def _find_diverged(self) -> None:
        sound = (self._qvel.abs() < self.speed_limits).all(-1) & self._qpos.isfinite().all(-1)
        self.diverged[:] = ~sound | (self._flags & int(_FLAG.BADQACC) != 0)
        self.history.masked_fill_(self.diverged[:, None, None], 0.0)
        self._overflow |= (self._flags & ~_HARMLESS) * ~self.diverged
        self._flags.zero_()

    def _report_overflow(self) -> None:
        """Reads the flags that have reached the host so far. They stay set, so none is missed."""
        if flags := int(np.bitwise_or.reduce(self._seen_overflow.numpy())):
            self._warn_once(
                f"MuJoCo Warp lost contacts ({_FLAG(flags).name}) with {self._room}. "
                "Pass larger values to gym.make_vec."
            )

    def _warn_once(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            warnings.warn(message, RuntimeWarning, stacklevel=2)


def _require_room(
    model: mujoco.MjModel,
    num_worlds: int,
    buffers: dict[str, int],
    term_bytes: int,
    device: torch.device,
) -> None:
    from locomanip.physics.footprint import footprint  # noqa: PLC0415  Only large batches need it.

    physics = footprint(model, buffers, wp.get_device(str(device)))
    room.require_room(
        num_worlds, lambda count: physics(count) + count * term_bytes, _free(device), str(device)
    )


def _free(device: torch.device) -> int:
    if device.type != "cuda":
        return room.free_host_bytes()
    torch.cuda.synchronize(device)  # Warp's pool then gives back what closed batches have freed.
    torch.cuda.empty_cache()
    return torch.cuda.mem_get_info(device)[0]
