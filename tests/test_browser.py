"""The viewer, in headless Chromium."""

import io
import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import closing, contextmanager

import gymnasium as gym
import imageio.v2 as imageio
import numpy as np
import pytest
from helpers import GO2, SEATED, STAND
from playwright.sync_api import expect, sync_playwright

import locomanip
from locomanip.browser import Page

QUIET = "--disable-background-networking", "--disable-component-update", "--disable-quic"
PATIENCE = 60


@pytest.fixture(scope="module")
def chromium():
    expect.set_options(timeout=1000 * PATIENCE)
    with sync_playwright() as playwright:
        path = shutil.which("chromium")
        yield playwright.chromium.launch(
            executable_path=path, args=[*QUIET, "--enable-unsafe-swiftshader"]
        )


@contextmanager
def opened(chromium, url):
    """A tab that fetches nothing from elsewhere."""
    tab, elsewhere = chromium.new_page(viewport={"width": 640, "height": 360}), []
    tab.route(re.compile("^http(?!://127.0.0.1)"), lambda r: elsewhere.append(r) or r.abort())
    tab.goto(url)
    yield tab
    tab.close()
    assert not elsewhere


class Shown:
    """An env under its reference policy, which steps only when the test waits for something."""

    def __init__(self, env_id, **kwargs):
        self.env = gym.make(env_id, render_mode="rgb_array", **kwargs).unwrapped
        self.policy, self.seen = locomanip.load_policy(env_id), self.env.reset(seed=0)[0]
        self.page, self.commands = Page(self.env, port=0), self.env.loop.state.commands

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while True:
            for _ in range(5):
                self.seen = self.env.step(self.policy(self.seen))[0]
                self.page.show()
            if condition():
                return
            assert time.monotonic() < deadline

    def close(self):
        self.page.close()


def type_into(tab, slider, value):
    box = tab.locator(f"xpath=//label[.='{slider}']/following::input[@type='text'][1]")
    box.fill(str(value))
    box.press("Enter")


def orange_pixels(tab):
    red, _, blue = imageio.imread(io.BytesIO(tab.screenshot()))[..., :3].astype(int).T
    return (red > blue + 90)[:300, 150:].sum()


def test_play_with_no_display_serves_on_loopback_and_obeys_its_buttons(chromium):
    variables = {k: v for k, v in os.environ.items() if "DISPLAY" not in k}
    command = [sys.executable, "-m", "locomanip", "play", SEATED, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=variables) as server:
        try:
            line = next(line for line in server.stdout if line.startswith("Open"))
            with opened(chromium, re.search(r"http://127\.0\.0\.1:\d+", line)[0]) as tab:
                expect(tab.get_by_role("row", name="seat_contact")).to_contain_text("0.500")
                tab.get_by_label("Pause").check()
                tab.get_by_role("button", name="New episode").click()
                expect(tab.get_by_text(f"{SEATED}, 0.0 s")).to_be_visible()
                deadline = time.monotonic() + PATIENCE
                while orange_pixels(tab) < 100:  # The seat, once the scene has faded in.
                    assert time.monotonic() < deadline
        finally:
            server.terminate()


def test_sliders_hold_the_velocity_and_the_gripper_and_the_pads_glow(chromium):
    rewards = {"<b>mine</b>": (lambda state: state.steps * 0 + 1, 0.25)}
    shown = Shown(GO2, holding="marker", rewards=rewards)
    with closing(shown), opened(chromium, shown.page.url) as tab:
        shown.until(tab.get_by_text(re.compile(r"left_pad [3-9]\.\d N")).is_visible)
        expect(tab.get_by_role("row", name="<b>mine</b>")).to_contain_text("0.250")
        type_into(tab, "vx", 0.5)
        type_into(tab, "z", 0.61)
        velocity, gripper = shown.commands["velocity"][0], shown.commands["gripper"][0]
        shown.until(lambda: (velocity[0], *gripper[2::6]) == (0.5, 0.61, 0.61))
        tab.get_by_label("Hold velocity").uncheck()
        shown.until(lambda: velocity[0] != 0.5)
        assert gripper[2] == 0.61


def test_a_slider_pushes_a_hand_and_leaves_a_preset_pose_alone(chromium):
    shown = Shown(STAND, command="RE1")
    pose, hand = shown.commands["pose"].copy(), shown.env.data.body("left_wrist_roll_link")
    with closing(shown), opened(chromium, shown.page.url) as tab:
        shown.until(tab.get_by_text(STAND).is_visible)
        type_into(tab, "left_wrist_roll y", 21)
        shown.until(lambda: hand.xfrc_applied[1] == pytest.approx(21))
    np.testing.assert_array_equal(shown.commands["pose"], pose)
