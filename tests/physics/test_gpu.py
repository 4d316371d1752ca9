"""The GPU backend's plumbing: graphs, memory, drivers, lost contacts and forks."""

import gc
import multiprocessing
from itertools import takewhile
from types import SimpleNamespace
from unittest import mock

import gymnasium as gym
import mujoco_warp as mjw
import pytest
import torch
import warp as wp
from helpers import GO2, SEATED, STAND, WALK, actions, play, started
from pretend_cuda import pretend_cuda
from warp._src.context import CpuDefaultAllocator

from locomanip.physics.footprint import footprint

BUFFERS = {"nconmax": 48, "njmax": 256}


def walking(device="warp-cpu", **kwargs):
    return started(WALK, 2, device=device, randomize=False, **kwargs)


def test_physics_is_captured_once_with_no_garbage_collection_and_then_replayed():
    envs, collecting, step = walking(), [], mjw.step

    def watched(m, d):
        collecting.append(gc.isenabled())
        step(m, d)

    with mock.patch("mujoco_warp.step", watched):
        play(envs, actions(envs, 3))
    assert collecting == [True, False]
    assert gc.isenabled()
    assert envs.loop.physics.data("time").tolist() == pytest.approx([3 * envs.loop.state.dt] * 2)


def test_torch_works_on_warps_stream_after_the_callers_work():
    with pretend_cuda() as stream, mock.patch("torch.cuda.stream", wraps=torch.cuda.stream) as used:
        walking("cuda")
    assert {call.args[0] for call in used.call_args_list} == {stream}
    assert stream.wait_stream.call_count == used.call_count


@pytest.mark.parametrize(
    ("function", "message"),
    [
        ("get_cuda_device_count", r"driver for CUDA 13 \(R580.*found a driver for CUDA 12\.2"),
        ("is_mempool_enabled", "no CUDA memory pool"),
        ("is_conditional_graph_supported", r"needs CUDA 12\.4.*CUDA 12\.2"),
    ],
)
def test_a_gpu_that_only_torch_can_use_is_refused_with_the_cause(function, message):
    with (
        pretend_cuda(),
        mock.patch(f"warp.{function}", return_value=0),
        mock.patch("warp.get_cuda_driver_version", return_value=(12, 2)),
        mock.patch("warp.get_cuda_toolkit_version", return_value=(13, 4)),
        pytest.raises(RuntimeError, match=f"torch sees cuda:0, but Warp .*{message}"),
    ):
        gym.make_vec(WALK, 2, device="cuda")


@pytest.mark.parametrize("env_id", [SEATED, STAND, GO2])
def test_the_check_for_room_counts_what_a_step_allocates(env_id):
    physics = started(env_id, 1, device="warp-cpu", randomize=False).loop.physics
    allocate, totals = CpuDefaultAllocator.allocate, []
    for worlds in (2, 3):
        with mock.patch.object(
            CpuDefaultAllocator, "allocate", autospec=True, side_effect=allocate
        ) as seen:
            mjw.step(physics.m, mjw.make_data(physics.model, worlds, **BUFFERS))
        totals.append(sum(call.args[1] for call in seen.call_args_list))
    counted = footprint(physics.model, BUFFERS, wp.get_device("cpu"))(1)
    assert 1 <= counted / (totals[1] - totals[0]) < 1.3


def test_a_gpus_scratch_for_collisions_stops_growing_with_the_batch():
    model = gym.make(SEATED).unwrapped.loop.physics.model
    h100 = footprint(model, BUFFERS, SimpleNamespace(is_cpu=False, sm_count=132))
    cpu = footprint(model, BUFFERS, wp.get_device("cpu"))
    assert h100(1000) == cpu(1000)
    assert h100(100_000) < cpu(100_000) / 2


def test_a_contact_lost_in_the_last_step_is_reported_at_close_without_waiting_before():
    with pretend_cuda():
        envs = walking("cuda")
        play(envs, actions(envs, 1))
        physics = envs.loop.physics
        physics.data("overflow")[1] = int(mjw.OverflowType.NARROWPHASE)
        # The device lags behind the host, and gets to the copy only when it is waited for.
        seen, queued = physics._seen_overflow, []
        seen.copy_ = lambda flags, non_blocking: queued.append((flags.clone(), non_blocking))
        with mock.patch("torch.cuda.synchronize") as wait:
            play(envs, actions(envs, 2))
            assert not wait.called
            assert [non_blocking for _, non_blocking in queued] == [True, True]
            wait.side_effect = lambda device: torch.Tensor.copy_(seen, queued[-1][0])
            with pytest.warns(RuntimeWarning, match=r"lost contacts \(NARROWPHASE\)"):
                envs.close()


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_is_told_why_it_cannot_use_the_env_and_the_parent_goes_on():
    envs = walking()
    moves = actions(envs, 2)
    envs.step(moves[0])

    def child():
        for use in (lambda: envs.step(moves[1]), envs.reset, envs.snapshot, envs.state):
            with pytest.raises(RuntimeError, match=r"forked.*spawn"):
                use()
        envs.close()

    process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
    process.start()
    process.join(60)
    assert process.exitcode == 0
    assert envs.step(moves[1])[0].isfinite().all()


def test_kernels_compile_for_an_h100(tmp_path):
    """Those that a step launches before convex collisions, whose kernel takes minutes."""
    physics = walking().loop.physics
    with mock.patch("warp.launch", wraps=wp.launch) as launch:
        mjw.step(physics.m, physics.d)
    kernels = [call.args[0] if call.args else call.kwargs["kernel"] for call in launch.mock_calls]
    early = takewhile(lambda kernel: "ccd" not in kernel.key, kernels)
    modules = dict.fromkeys(kernel.module for kernel in early)
    assert 5 < len(modules) < 15
    for number, module in enumerate(modules):
        folder = tmp_path / str(number)
        (binary,) = wp.compile_aot_module(module, arch=90, module_dir=folder, use_ptx=False)
        assert "sm90" in binary.name
        assert binary.read_bytes().startswith(b"\x7fELF")


@pytest.mark.parametrize("setting", ["max_contacts", "max_constraints"])
def test_a_small_buffer_is_reported_by_name(setting):
    envs = started(SEATED, 1, device="warp-cpu", **{setting: 2})
    with pytest.warns(RuntimeWarning, match=f"lost contacts.*{setting}=2"):
        play(envs, actions(envs, 12))
