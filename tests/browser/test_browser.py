"""The viewer, in headless Chromium."""

import io
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from functools import partial
from socketserver import BaseRequestHandler, ThreadingTCPServer
from threading import Event, Thread

import gymnasium as gym
import imageio.v2 as imageio
import numpy as np
import pytest
from helpers import GO2, SEATED, STAND
from playwright.sync_api import expect, sync_playwright

import locomanip
from locomanip.browser import Page
from locomanip.commands import VelocityCommand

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
    tab.set_default_timeout(1000 * PATIENCE)
    tab.goto(f"{url}/?fixedDpr=0.2")  # Few pixels, since they are drawn in software.
    yield tab
    tab.close()
    assert not elsewhere


class Shown:
    """An env under its reference policy, which steps only when the test waits for something."""

    def __init__(self, env_id, **kwargs):
        self.env = gym.make(env_id, render_mode="rgb_array", **kwargs).unwrapped
        self.policy, self.seen = locomanip.load_policy(env_id), self.env.reset(seed=0)[0]
        self.page, self.commands = Page(self.env, port=0), self.env.loop.state.commands
        self.page._server.scene.set_global_visibility(False)  # Drawing it in software is slow.

    def until(self, condition, patience=PATIENCE):
        deadline = time.monotonic() + patience
        while True:
            for _ in range(5):
                self.seen = self.env.step(self.policy(self.seen))[0]
                self.page.show()
            if condition():
                return
            assert time.monotonic() < deadline

    def close(self):
        self.page.close()


@contextmanager
def running(shown):
    """It steps on a thread of its own, so that the page changes under the user's hands."""
    stop = Event()
    with closing(shown), ThreadPoolExecutor(1) as pool:
        steps = pool.submit(shown.until, stop.is_set, patience=10 * PATIENCE)
        try:
            yield
        finally:
            stop.set()
            shown.page.show, shown.page._restart = lambda: None, True  # It may be paused.
            steps.result()


@contextmanager
def delayed(url, seconds):
    """The address of a proxy on loopback, through which bytes take this long in each direction."""

    def send(sink, data, due):
        time.sleep(max(due - time.monotonic(), 0))
        sink.sendall(data) if data else sink.shutdown(socket.SHUT_WR)

    def pump(source, sink):
        with ThreadPoolExecutor(1) as line:
            with suppress(OSError):
                while data := source.recv(1 << 20):
                    line.submit(send, sink, data, time.monotonic() + seconds)
            line.submit(send, sink, b"", 0)

    class Relay(BaseRequestHandler):
        def handle(self):
            with socket.create_connection(("127.0.0.1", int(url.rpartition(":")[2]))) as far:
                Thread(target=pump, args=(self.request, far), daemon=True).start()
                pump(far, self.request)

    with ThreadingTCPServer(("127.0.0.1", 0), Relay) as proxy:
        proxy.daemon_threads = True
        Thread(target=proxy.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{proxy.server_address[1]}"
        finally:
            proxy.shutdown()


def box_of(tab, slider):
    return tab.locator(f"xpath=//label[.='{slider}']/following::input[@type='text'][1]")


def click_on(tab, slider, share):
    track = box_of(tab, slider).locator("xpath=preceding::*[contains(@class, 'trackContainer')][1]")
    track.click(position={"x": share * track.bounding_box()["width"], "y": 2})


def type_into(tab, slider, value):
    """Key by key, slowly enough for the server to answer in between."""
    box = box_of(tab, slider)
    box.press("ControlOrMeta+a")
    box.press_sequentially(str(value), delay=150)
    box.press("Enter")


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def orange_pixels(tab):
    red, _, blue = imageio.imread(io.BytesIO(tab.screenshot()))[..., :3].astype(int).T
    return (red > blue + 90)[:300, 150:].sum()


def test_play_with_no_display_serves_on_loopback_and_obeys_its_buttons(chromium):
    variables = {k: v for k, v in os.environ.items() if "DISPLAY" not in k}
    command = [sys.executable, "-m", "locomanip", "play", SEATED, "--port", "0"]
    # A shell has its background jobs ignore Ctrl-C, and their children too.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    pipes = {"stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=variables, preexec_fn=heed, **pipes) as server:
        try:
            line = next(line for line in server.stdout if line.startswith("Open"))
            with opened(chromium, re.search(r"http://127\.0\.0\.1:\d+", line)[0]) as tab:
                expect(tab.get_by_role("row", name="seat_contact")).to_contain_text("0.500")
                tab.get_by_label("Pause").check()
                tab.get_by_role("button", name="New episode").click()
                expect(tab.get_by_text(f"{SEATED}, 0.0 s")).to_be_visible()
                expect(tab.get_by_text(re.compile("ended at .* restarted by"))).to_be_visible()
                wait_for(lambda: orange_pixels(tab) > 100)  # The seat, once it has faded in.
            server.send_signal(signal.SIGINT)
            assert "s: restarted by the user" in server.communicate(timeout=PATIENCE)[0]
            assert server.returncode == -signal.SIGINT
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
        shown.until(tab.get_by_label("Hold velocity").is_checked)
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


class Swaying(VelocityCommand):
    """A command that is new in every step, so that some value is always on its way to the page."""

    def __call__(self, state):
        return np.sin(state.steps[:, None] * (0.02, 0.03, 0.05)) * 0.3

    def check(self, state, rows):
        if rows[0, 1] > 0.85:
            raise ValueError("Too <b>fast</b> sideways.")


@pytest.mark.parametrize("delay", [0, 0.4])
def test_the_controls_show_what_is_held(chromium, delay):
    task = locomanip.task_of(SEATED)
    shown = Shown(
        SEATED, task=replace(task, commands={"velocity": Swaying()}), command=(2, 0.125, 0)
    )
    held = shown.env.loop.state.held["velocity"][0]
    with running(shown), delayed(shown.page.url, delay) as url, opened(chromium, url) as tab:
        hold, names = (
            tab.get_by_label("Hold velocity"),
            list(task.commands["velocity"].ranges(None)),
        )

        def agree(condition):
            wait_for(condition)
            time.sleep(2 * delay + 0.3)  # For whatever is still on its way.
            expect(hold).to_be_checked()
            for name, value in zip(names, held, strict=True):
                expect(box_of(tab, name)).to_have_value(f"{value + 0:g}")
            assert condition()

        def let_go():
            hold.click()
            wait_for(lambda: np.isnan(held).all())
            expect(box_of(tab, "vx")).not_to_have_value(box_of(tab, "vx").input_value())

        agree(lambda: held.tolist() == [2, 0.125, 0])
        click_on(tab, "vy", 0.25)
        agree(lambda: held[0] == 2 and held[1] < -0.4)
        let_go()
        click_on(tab, "vy", 0.8)
        agree(lambda: held[1] > 0.5)
        let_go()
        type_into(tab, "vx", -0.705)
        agree(lambda: held[0] == -0.705)

        tab.get_by_label("Pause").click()
        type_into(tab, "vx", -7)
        agree(lambda: held[0] == -1)
        steps = shown.env.loop.state.steps.item()
        type_into(tab, "vy", 0.9)
        expect(tab.get_by_text("Too <b>fast</b> sideways.")).to_be_visible()
        agree(lambda: held[1] == 0)
        box_of(tab, "vx").fill("")
        box_of(tab, "vx").press("Tab")
        agree(lambda: held[0] == -1)
        assert shown.env.loop.state.steps == steps


def test_the_page_keeps_the_last_ending_of_a_users_own_loop(chromium, capsys):
    shown = Shown(SEATED, terminations={"<b>late</b>": lambda state: state.steps == 7})
    with closing(shown), opened(chromium, shown.page.url) as tab:
        shown.until(lambda: shown.env.loop.state.steps > 7)
        shown.env.reset()
        shown.until(lambda: True)
        line = "Episode 1 ended at 0.14 s: failure (<b>late</b>)"
        expect(tab.get_by_text(line)).to_be_visible()
    assert capsys.readouterr().out.count(line) == 1
