"""What a captured graph needs in order to replay."""

import gc
import weakref

import mujoco
from pretend_cuda import pretend_cuda

from locomanip.physics import Op
from locomanip.physics.gpu import WarpBatch

BALL = "<mujoco><worldbody><body><freejoint/><geom size='.1'/></body></worldbody></mujoco>"


def test_a_captured_op_outlives_its_caller_with_the_tensors_that_it_holds():
    """A real graph holds only their addresses, which torch would hand out again."""
    with pretend_cuda():
        model = mujoco.MjModel.from_xml_string(BALL)
        physics = WarpBatch(model, 2, 1, device="cuda", max_contacts=4, max_constraints=16)
        total, step = physics.zeros(), physics.zeros() + 1

        def add(step=step):
            total.add_(step)

        replay, alive = physics.fuse([Op("add", add)]), weakref.ref(add)
        del add, step
        gc.collect()
        total[:] = 0
        replay()
        assert alive()
        assert total.tolist() == [1, 1]
