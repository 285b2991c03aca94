"""Lets `eyesign doctor` ask a running eyesign for its bedtime check, and start its test alarm.

Only the same user can connect, on this computer alone, and nothing is stored.
"""

import json
import os
from contextlib import suppress
from functools import partial
from typing import Any

from PySide6.QtNetwork import QLocalServer, QLocalSocket

from eyesign.app.present import bedtime
from eyesign.app.qt import speaking
from eyesign.core.monitor.service import MonitorService
from eyesign.core.monitor.snapshot import Grade, Health
from eyesign.core.system import paths

_WAIT_MS = 30_000


def described(check: Health) -> dict[str, Any]:
    """Return the check in English, as the command line speaks."""
    with speaking("en"):
        lines = [bedtime.headline(check), bedtime.advice(check)]
        for each in check.checks:
            mark = "DO" if each.grade.blocks else "ok" if each.grade is Grade.FINE else "note"
            lines.append(f"{mark:<5}{bedtime.line(each)}")
    ways = {way.key: way.name for way in check.ways}
    return {"text": "\n".join(lines), "ways": ways, "test_in_s": check.test_in_s}


class LocalLine(QLocalServer):
    def __init__(self, monitor: MonitorService) -> None:
        super().__init__()
        self._monitor = monitor
        self.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self.newConnection.connect(self._accept)
        # An earlier process of this number may have left its socket behind.
        QLocalServer.removeServer(name := f"eyesign-{os.getpid()}")
        self.listen(name)

    def _accept(self) -> None:
        while socket := self.nextPendingConnection():
            socket.readyRead.connect(partial(self._answer, socket))
            socket.disconnected.connect(socket.deleteLater)

    def _answer(self, socket: QLocalSocket) -> None:
        if socket.canReadLine():
            match bytes(socket.readLine().data()).decode(errors="replace").split():
                case ["test"]:
                    self._monitor.test_alarm()
                case ["heard", *keys]:
                    self._monitor.heard(keys)
            socket.write(f"{json.dumps(described(self._monitor.bedtime()))}\n".encode())


def watchers() -> list[str]:
    """Return the processes that have watched a camera with this folder, and may still."""
    with suppress(OSError):
        return sorted({each.read_text() for each in paths.home().glob("camera-*.pid")})
    return []


def ask(pid: str, command: str = "check") -> dict[str, Any] | None:
    """Return that eyesign's check as `described`, or None if it does not answer."""
    socket = QLocalSocket()
    socket.connectToServer(f"eyesign-{pid}")
    if socket.waitForConnected(_WAIT_MS):
        socket.write(f"{command}\n".encode())
        while socket.waitForReadyRead(_WAIT_MS):
            if socket.canReadLine():
                return dict(json.loads(bytes(socket.readLine().data())))
    return None
