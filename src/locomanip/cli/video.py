"""Writing frames as a video, with the ffmpeg that imageio brings."""

import subprocess
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

import numpy as np

from locomanip.core.extras import require
from locomanip.core.files import replacing_path


def write_video(path: Path, frames: Iterator[np.ndarray], fps: int) -> None:
    """`path` changes only once the video is whole.

    imageio's own writer ignores how ffmpeg ended, and so takes a cut-off file for a good one.
    """
    program, first = require("imageio_ffmpeg", extra="viz").get_ffmpeg_exe(), next(frames)
    height, width, _ = first.shape
    source = f"-f rawvideo -pix_fmt rgb24 -s {width}x{height} -r {fps} -i -"
    options = f"-y -v error {source} -vcodec libx264 -pix_fmt yuv420p -crf 25".split()
    with (
        replacing_path(path) as draft,
        subprocess.Popen(
            [program, *options, draft.absolute()], stdin=subprocess.PIPE, stderr=subprocess.PIPE
        ) as ffmpeg,
    ):
        assert ffmpeg.stdin
        try:
            for frame in chain([first], frames):
                with suppress(BrokenPipeError):  # Its own message says more.
                    ffmpeg.stdin.write(frame.tobytes())
                if ffmpeg.poll() is not None:
                    break
        finally:
            errors = ffmpeg.communicate()[1].decode(errors="replace").strip()
        if ffmpeg.returncode or errors:
            cause = errors.partition("\n")[0] or f"it ended with status {ffmpeg.returncode}"
            raise OSError(f"ffmpeg could not write {path}: {cause}")
