import itertools
import threading
from contextlib import ExitStack
from dataclasses import replace
from functools import partial

import cv2
import pytest
from PySide6.QtCore import Qt

from eyesign.app.services import finding
from eyesign.app.window.finder import CameraDialog
from eyesign.core.journal.evidence import jpeg
from eyesign.core.settings import Camera
from eyesign.core.video import network_search
from support.onvif import PASSWORD, USER, OnvifCamera, Profile, answering, match
from support.running import wait_until
from support.servers import mjpeg_camera, reply, serving
from support.streams import Lock
from support.videos import numbered

pytestmark = pytest.mark.usefixtures("patient")


def opened(user, how):
    user.start()
    user.click(how)
    return user.window.findChild(CameraDialog)


def connect(user, dialog, password):
    dialog.user.setText(USER)
    dialog.password.setText(password)
    user.qtbot.keyClick(dialog.password, Qt.Key.Key_Return)


def test_a_found_camera_is_watched_in_the_smallest_stream_that_suits_the_face(
    user, calm, monkeypatch, home
):
    monkeypatch.setattr(finding, "_JUDGED_FRAMES", 2)
    with ExitStack() as stack:
        profiles = []
        for scale in (1, 0.6, 0.15):
            images = [cv2.resize(image, None, fx=scale, fy=scale) for image in calm[:8]]
            address = stack.enter_context(mjpeg_camera(images))
            profiles.append(Profile(f"http://{address}/video", images[0].shape[1::-1]))
        switched_off = stack.enter_context(serving(lambda request: reply(request, 404)))
        profiles.append(Profile(f"http://{switched_off}/video", (1920, 1080)))
        camera = stack.enter_context(OnvifCamera(profiles).running())
        found = match(f"http://{camera.address}/onvif/device_service", "<b>Cot")
        port = stack.enter_context(answering([found]))
        monkeypatch.setenv(network_search.TARGET_VARIABLE, str(port))
        dialog = opened(user, "Search my network")
        # A busy computer may miss a whole search.
        user.wait(lambda: dialog.found.count() or dialog.search_button.click())
        assert (dialog.found.item(0).text(), camera.calls) == ("127.0.0.1  <b>Cot C200", [])
        user.focus(dialog.address)
        user.qtbot.keyClick(dialog.address, Qt.Key.Key_Backtab)
        assert dialog.found.hasFocus() and not dialog.address.text()
        dialog.found.setCurrentRow(0)
        connect(user, dialog, "wrong")
        user.wait(lambda: "refused the user name or password" in dialog.problem.text())
        user.look("finder-refused", dialog)
        assert not dialog.connect_button.isEnabled() and not dialog.watch.isEnabled()
        connect(user, dialog, PASSWORD)
        user.wait(lambda: dialog.picture.advice.text() == "The camera is well placed.")
        user.look("finder-preview", dialog)
        user.click("Watch this camera")
        user.settle()
        (source,) = user.window.app.monitor.cameras.values()
        assert source.address.endswith("@" + profiles[1].url.removeprefix("http://"))
        assert camera.refusals == 1
        user.close()
    assert b"p%40ss" not in (home / "journal.sqlite").read_bytes()


def test_a_recorders_channel_and_size_are_chosen_by_hand(user, bundle):
    def pick(box, index, name, fails):
        box.setCurrentIndex(index)
        box.activated.emit(index)
        user.wait(lambda: not picture.opening)
        assert picture.stream.url.endswith(name) and bool(dialog.problem.text()) == fails

    def answer(request):
        reply(request, 404 if request.path == "/off" else 200, next(pictures))

    pictures, dialog = itertools.cycle(map(jpeg, numbered(99))), opened(user, "Network camera")
    with serving(answer) as address:
        sources = {"off": "first", "on": "first", "other": "second"}
        profiles = [Profile(f"http://{address}/{name}", source=s) for name, s in sources.items()]
        with OnvifCamera(profiles, password=None).running() as camera:
            dialog.address.setText(camera.address)
            user.click("Connect")
            user.wait(dialog.watch.isEnabled)
        picture = dialog.picture
        assert picture.size_box.currentText() == "To suit the face: 160×16"
        pick(picture.size_box, 1, "/off", True)
        pick(picture.size_box, 2, "/on", False)
        pick(picture.channel, 1, "/other", False)
        assert dialog.watch.isEnabled() and not picture.size_box.isVisible()
        dialog.reject()


def test_nothing_is_sent_until_asked_and_an_empty_search_is_explained(user, silent_network):
    dialog = opened(user, "Network camera")
    user.settle()
    silent_network.setblocking(False)
    with pytest.raises(BlockingIOError):
        silent_network.recv(9999)
    dialog.search_button.click()
    user.wait(lambda: "ONVIF switched off" in dialog.note.text())
    assert b"Probe" in silent_network.recv(9999)
    dialog.address.setText("１９２．１６８．１")
    user.click("Connect")
    user.wait(lambda: "four numbers" in dialog.problem.text())
    user.look("finder-empty", dialog)


@pytest.mark.parametrize("at_once", [False, True])
def test_a_typed_stream_that_refuses_the_login_cannot_be_watched(at_once, user, monkeypatch):
    logins = []

    def refused_already(*arguments):
        viewfinder = finding.Viewfinder(*arguments)
        wait_until(lambda: viewfinder.error)
        return viewfinder

    if at_once:
        monkeypatch.setattr("eyesign.app.window.finder.Viewfinder", refused_already)

    def refuse(request):
        logins.extend(request.headers.get_all("Authorization", []))
        request.send_response(401)
        request.send_header("WWW-Authenticate", 'Basic realm="cam"')
        request.end_headers()

    dialog = opened(user, "Network camera")
    with serving(refuse) as address:
        dialog.address.setText(f"http://{address}/video")
        connect(user, dialog, "wrong")
        user.wait(lambda: "refused" in dialog.problem.text())
        user.qtbot.keyClick(dialog.password, Qt.Key.Key_Return)
        user.settle()
    assert len(logins) == 1 and not dialog.watch.isEnabled()


def test_a_preview_that_stalls_says_so(user, monkeypatch):
    monkeypatch.setattr(finding, "_STALLED_S", 0.2)
    pictures, over = [*map(jpeg, numbered(9))], threading.Event()

    def answer(request):
        request.wfile.write(b"".join(pictures))
        pictures.clear()
        over.wait(60)

    dialog = opened(user, "Network camera")
    with serving(answer) as address:
        dialog.address.setText(f"http://{address}/video")
        user.click("Connect")
        user.wait(lambda: dialog.watch.isEnabled() and not dialog.picture.advice.text())
        assert dialog.picture.view.caption and not dialog.problem.text()
        over.set()


@pytest.mark.parametrize("playing", [False, True])
def test_a_new_password_takes_over_the_bed_with_its_person(user, calm, playing):
    monitor = user.start().app.monitor
    with mjpeg_camera(calm[:8]) if playing else serving(partial(reply, status=404)) as address:
        old = Camera(f"http://me:old@{address}/1", f"http://{address}", "Aiko")
        new = old.address.replace("old", "new")
        user.window.app.settings.cameras = [replace(old, address=new, person="Long gone")]
        monitor.add_camera(old)
        user.wait(lambda: [c for c in monitor.health().cameras if c.problem or not c.failed])
        user.add_stream(user.window.watch.sources, new)
        user.settle()
    assert list(monitor.cameras.values()) == [replace(old, address=new)]
    assert user.window.app.settings.watching == [new]


@pytest.mark.parametrize(("password", "query"), [("new", ""), ("old", ""), ("old", "?pwd=new")])
def test_a_refused_bed_is_mended_from_its_tile(user, password, query):
    monitor, lock = user.start().app.monitor, Lock("locked for now", "Basic")
    pictures = itertools.cycle(map(jpeg, numbered(2)))
    with serving(lock.guarding(lambda request: reply(request, body=next(pictures)))) as address:
        old = Camera(f"http://nurse:old@{address}/1", f"http://{address}", "Aiko")
        monitor.add_camera(replace(old, chosen="Cot"))
        user.click("Type the password again")
        (refused,), lock.password = monitor.cameras, password
        dialog = user.window.findChild(CameraDialog)
        assert (dialog.user.text(), dialog.password.text()) == ("nurse", "")
        dialog.address.setText(dialog.address.text() + query)
        connect(user, dialog, password)
        user.click("Watch this camera")
        user.settle()
        ((id, source),) = monitor.cameras.items()
        assert source == replace(old, address=f"http://nurse:{password}@{address}/1{query}")
        assert id != refused and source.chosen == "Cot"
        assert [each.address for each in user.window.app.settings.cameras[bool(query) :]] == [
            source.address
        ]
        assert not user.button("Type the password again")
