"""The page in real Chromium, and `eyesign watch --phone`."""

import os
import re
import socket
import subprocess
from contextlib import suppress
from functools import partial
from urllib.parse import urlsplit

import psutil

from eyesign.app.phone import paired
from eyesign.core import settings
from eyesign.core.journal import events, face_clips, recordings
from support.phones import ALERT_TONES, Client, Handset
from support.running import PROGRAM, eyesign, wait_until
from support.servers import free_port, mjpeg_camera
from support.videos import there_and_back, write_video

NAME = "<img src=x>愛子"


def small(images):
    return [image[::2, ::2] for image in images]


class Watcher:
    def __init__(self, *arguments, window=False):
        command = [*PROGRAM, "watch", *["--headless"] * (not window), *map(str, arguments)]
        self.process = subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
        )

    def line_with(self, text):
        return next(line.strip() for line in self.process.stdout if text in line)

    def link(self):
        """The next address of any kind that it prints."""
        return self.line_with("://").rpartition(" ")[2]

    def close_if(self, condition):
        """Freeze it, so that the condition cannot change before it is closed."""
        (process := psutil.Process(self.process.pid)).suspend()
        (self.close if (holds := condition()) else process.resume)()
        return holds

    def close(self):
        """Without warning, and with its supervisor, as a power cut would."""
        if self.process.poll() is None:
            parent = psutil.Process(self.process.pid)
            parent.suspend()
            for process in [*parent.children(recursive=True), parent]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        self.process.wait()
        self.process.stdout.close()


def has_stored_eyes(journal):
    found = [e for each in recordings.everything(journal) for e in events.reviewed(journal, each)]
    stored = [all(face_clips.eyes_of(journal, each)) for each in found if not each.reason]
    return bool(stored) and all(stored)


def test_a_night_through_a_kill_and_a_restart(browser, keep, journal, calm, squeeze):
    address, interlude = f"127.0.0.1:{free_port()}", []
    # On a busy computer a fault's alarm would come between the steps.
    settings.save(settings.Settings(camera_grace_s=600, face_grace_s=3600))
    with mjpeg_camera(small(there_and_back(calm, 88)), 3600, interlude) as camera:
        arguments = (f"http://{camera}/video", "--person", NAME, "--phone", address)
        watcher, phone = keep(Watcher(*arguments)), keep(Handset(browser))
        link = watcher.link()
        assert re.fullmatch(rf"https://{address}/pair/[\w-]{{22}}", link)
        phone.pair(link)
        phone.wait_for("This phone cannot ring")
        phone.page.locator("#bed[data-state=watching]").wait_for()
        for text in (NAME, "A locked phone may silence"):
            phone.wait_for(text)
        assert phone.page.url == f"https://{address}/"
        phone.screenshot("paired")
        phone.listen()
        assert not phone.shows("cannot keep the screen on")
        wait_until(lambda: phone.pictures("#live"))
        phone.screenshot("picture")

        # A busy computer may miss a squeeze, so there are as many as it takes.
        squeezed = small(squeeze[::2] + calm[::2])
        wait_until(
            lambda: "chime" in phone.tones() or (not interlude and interlude.extend(squeezed))
        )
        phone.wait_for("The last seconds")
        assert [400, 200, 400] in phone.page.evaluate("vibrations")
        phone.screenshot("alert")
        # Only what the journal has taken can outlast the kill.
        is_stored = partial(has_stored_eyes, journal)
        wait_until(lambda: not interlude and is_stored() and watcher.close_if(is_stored))

        phone.wait_for("Cut off from eyesign")
        wait_until(lambda: phone.tones()[-1] == "fault")
        assert "grayscale" in phone.page.locator("main").evaluate("e => getComputedStyle(e).filter")
        assert phone.shows(f"An alarm was waiting: {NAME}") and not phone.shows("I'm coming")
        phone.screenshot("cut-off")

        phone.forget_tones()
        watcher = keep(Watcher(*arguments))
        wait_until(lambda: ALERT_TONES & set(phone.tones()))
        # The replay was only in memory, so the stored eyes stand in.
        wait_until(lambda: phone.pictures("#bed > .eyes") == 2)
        phone.tap("I'm coming")
        phone.tap("Real")
        phone.wait_for("What did you do?")
        phone.tap("Later")
        phone.tap("Tonight", "nav")
        phone.page.locator("#entries em.real").first.wait_for()
        phone.wait_for("on Phone 1")
        phone.screenshot("tonight")

        phone.tap("Beds", "nav")
        wait_until(lambda: phone.pictures("#live"))
        watcher.close()
        wait_until(lambda: phone.shows("No live picture") and not phone.pictures("#live"))


def test_a_videos_alarm_waits_for_the_paired_phone(keep, calm, squeeze, tmp_path):
    address = f"127.0.0.1:{free_port()}"
    token = paired.add(address)[1]
    video = write_video(tmp_path / "cot.mp4", small(calm[:16] + squeeze))
    watcher = keep(Watcher(video, "--phone", address))
    watcher.line_with("waits to be acknowledged on a phone")
    phone = Client(address)
    phone.cookie = f"__Host-eyesign={token}"
    [bed] = phone.read()["beds"]
    phone.post("/api/beds/1/acknowledge", alarm=bed["alarm"])
    wait_until(lambda: phone.read()["beds"][0]["state"] == "finished")
    assert phone.post(f"/api/episodes/{bed['episode']}/verdict", verdict="real").status == 200
    watcher.process.terminate()
    # Only Unix can ask another process to stop.
    assert watcher.process.wait() == 0 or os.name != "posix"


def test_with_a_window_the_address_is_printed_once_it_works(keep, bundle):
    camera = f"rtsp://127.0.0.1:{free_port()}/cot"
    watcher = keep(Watcher(camera, "--person", "Aiko", "--phone", "127.0.0.1:0", window=True))
    for name in ("Phone 1", "Phone 2"):
        link = watcher.link()
        (phone := Client(urlsplit(link).netloc)).pair(link)
        state = phone.read()
        assert (state["phone"], state["beds"][0]["name"]) == (name, "Aiko")


def test_a_taken_port_stops_no_watching_and_a_wrong_address_is_wrong_usage(squeeze_video):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        done = eyesign("watch", "--headless", squeeze_video, "--phone", address)
    assert "another program is using the port" in done.stderr and "finished" in done.stdout
    assert eyesign("watch", "--headless", squeeze_video, "--phone", "8770").returncode == 2
