"""Windows' own calls and registry are stand-ins that follow Microsoft's documentation."""

import ctypes
import sys
from contextlib import nullcontext
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from eyesign.app.host import autostart, launcher, windows
from eyesign.app.services.monitoring import WatchOptions, keep_addresses
from eyesign.core import settings
from eyesign.core.settings import Settings
from eyesign.core.video.sources import source_for


@pytest.fixture
def registry(monkeypatch):
    keys = {}

    def opened(root, name):
        if (root, last := name.rpartition("\\")[2]) not in keys:
            raise FileNotFoundError
        return nullcontext(keys[root, last])

    roots = {"HKEY_LOCAL_MACHINE": "machine", "HKEY_CURRENT_USER": "user"}
    winreg = SimpleNamespace(OpenKey=opened, QueryValueEx=lambda key, name: (key[name], 3), **roots)
    monkeypatch.setitem(sys.modules, "winreg", winreg)
    for module in (windows, autostart, launcher):
        pretended = SimpleNamespace(platform="win32", frozen=True, executable="eyesign.exe")
        monkeypatch.setattr(module, "sys", pretended)
    return keys


@pytest.mark.parametrize(
    ("arguments", "restart", "line"),
    [
        ([], True, " "),
        (["watch", "0", "--bed", "By the door"], True, 'watch 0 --bed "By the door"'),
        (["demo"], False, ""),
    ],
)
def test_a_watch_runs_at_full_speed_and_again_after_an_update(
    arguments, restart, line, registry, monkeypatch
):
    monkeypatch.setattr("ctypes.windll", dlls := Mock(), raising=False)
    launcher.sys.argv = ["eyesign.exe", *arguments]
    windows.keep_watching(restart)
    dlls.kernel32.RegisterApplicationRestart.assert_called_once_with(line, 3)
    _, kind, state, size = dlls.kernel32.SetProcessInformation.call_args.args
    assert (kind, list(state), size) == (4, [1, 1, 0], 12)


def test_no_password_is_shown_or_registered_and_a_restart_still_finds_it(registry, monkeypatch):
    typed = [f"rtsp://nurse:s3cret@cot.example/{n}?pwd=hunter2&token=abcdefgh" for n in (1, 2)]
    launcher.sys.argv = ["eyesign.exe", "watch", *typed]
    line = " ".join(launcher.sys.argv)
    buffer = ctypes.create_string_buffer(f"{line}\0".encode("utf-16-le"))
    kernel = Mock(GetCommandLineW=lambda: ctypes.addressof(buffer), lstrlenW=lambda _: len(line))
    monkeypatch.setattr("ctypes.windll", Mock(kernel32=kernel), raising=False)
    launcher.hide_passwords()
    windows.keep_watching(restart=True)
    registered = kernel.RegisterApplicationRestart.call_args.args[0]
    assert buffer.raw[:-1].decode("utf-16-le").rstrip("\0") == f"eyesign.exe {registered}"
    assert not any(secret in registered for secret in ("s3cret", "hunter2", "abcdefgh"))
    before = Settings(cameras=[source_for(typed[0].replace("s3cret", "old"))])
    keep_addresses([source_for(each).of("Aiko") for each in typed], before)
    again = WatchOptions([*map(source_for, registered.split()[1:])]).resolve(settings.load()[0])
    assert [(each.address, each.person) for each in again] == [(each, "Aiko") for each in typed]


def test_a_waiting_update_is_warned_of(registry):
    assert windows.warnings() == []
    registry["machine", "RebootRequired"] = {}
    assert "may restart tonight" in str(windows.warnings()[0])


@pytest.mark.parametrize(("first_byte", "on"), [(None, True), (2, True), (3, False), (7, False)])
def test_a_start_at_login_that_windows_switched_off_shows_as_off(
    first_byte, on, registry, monkeypatch
):
    monkeypatch.setattr(autostart, "QSettings", keys := Mock())
    if first_byte:
        registry["user", "Run"] = {"eyesign": bytes([first_byte, *[0] * 11])}
    assert autostart.is_on() == on
    autostart.switch(True)
    assert any("StartupApproved" in call.args[0] for call in keys.call_args_list)
    keys().remove.assert_called_once_with("eyesign")
