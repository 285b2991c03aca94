"""What the monitor shows and sounds, as the page is told it."""

import asyncio
import secrets
from collections import deque
from typing import Any

import cv2
import numpy as np
from aiohttp import web

from eyesign.app.phone.paired import Pairing
from eyesign.app.phone.unit import Listeners
from eyesign.app.present import bedtime, status, strings
from eyesign.app.present.colours import ICONS
from eyesign.app.qt import tr
from eyesign.app.services.episodes import jpeg, live_id
from eyesign.core.errors import EyesignError
from eyesign.core.monitor.alarms import Tone
from eyesign.core.monitor.replay import REPLAY_HZ
from eyesign.core.monitor.service import MonitorService
from eyesign.core.monitor.snapshot import Alert, CameraSnapshot, Health
from eyesign.core.records import care_buttons
from eyesign.core.types import QUESTIONS, Frame

Json = dict[str, Any]
QUALITY = 70
# A phone that has missed more than this was cut off, and catches up from the beds' states.
_TONE_KEPT_S = 10.0
_LONGEST_SIDE = 640
_KEPT_S = 0.2
_MORNING_S = 4 * 3600


def alarm_of(camera: CameraSnapshot) -> str | None:
    """Name what waits for an answer, so that a late tap does not answer something newer."""
    return f"alert-{camera.alerted}" if camera.alerts else "fault" if camera.fault else None


class Feed:
    """Describes the monitor to the page, and holds what the routes share on the server's thread."""

    def __init__(self, monitor: MonitorService, pairing: Pairing, listeners: Listeners) -> None:
        self.monitor, self.pairing, self.listeners = monitor, pairing, listeners
        self.authority: bytes | None = None
        """That of the server's `Certificate`."""
        self.journal_turn = asyncio.Lock()
        self.alerts: deque[Alert] = deque(maxlen=16)
        """The latest, whose eyes can be shown even if the journal could not take them."""
        self._new_events = monitor.subscribe()
        self._tones: deque[tuple[str, Tone, float]] = deque(maxlen=len(Tone))
        self._pictures: dict[int, tuple[float, asyncio.Task[bytes]]] = {}
        """Each camera's latest, made once for all the phones that ask."""
        self._run = secrets.token_hex(4)
        """Tells a page that eyesign has restarted, however quickly."""
        self.catch_up()
        self._tones.clear()

    def catch_up(self) -> None:
        for event in self._new_events():
            if isinstance(event, Tone):
                self._tones.append((secrets.token_hex(4), event, self.monitor.clock.now()))
            elif isinstance(event, Alert) and event.sounds:
                self.alerts.append(event)

    def version(self) -> str:
        """Return a tag that changes with anything that cannot wait for a second."""
        self.catch_up()
        health = self.monitor.health()
        beds = [(c.id, c.state, c.alerts, c.fault, c.held) for c in health.cameras]
        pressing = (*beds, *self._tones, bool(health.sound_pause_left_s), health.test_in_s == 0)
        return f"{hash(pressing) % 2**64:x}"

    def state(self) -> Json:
        monitor, version = self.monitor, self.version()
        health, now, wall = monitor.health(), monitor.clock.now(), monitor.clock.wall()
        buttons = care_buttons(monitor.settings.care_buttons)
        fresh = [(id, tone) for id, tone, then in self._tones if now - then < _TONE_KEPT_S]
        return {
            "beds": [self._bed(camera, health) for camera in health.ranked()],
            "run": self._run,
            "stalled": health.stalled,
            "testing": health.test_in_s is not None,
            "check": self._check(),
            "version": version,
            "tones": [{"id": id, "tone": tone.name.lower()} for id, tone in fresh],
            "sound_pause_left_s": round(health.sound_pause_left_s, 1),
            "sound_pause_min": monitor.settings.sound_pause_min,
            "cares": [{"care": each, "text": strings.care(each)} for each in buttons],
            "morning": wall - monitor.settings.hours.last_ended(wall).end < _MORNING_S,
            "authority": bool(self.authority),
            "pictures": monitor.settings.may_show_phones,
            "warnings": [strings.notice(each) for each in health.warnings if not each.local],
        }

    def camera(self, number: str) -> CameraSnapshot:
        """Find a camera by its number, which means the same bed after a restart."""
        for camera in self.monitor.health().cameras:
            if str(camera.number) == number:
                return camera
        raise EyesignError(tr("This bed is no longer watched."))

    def check_pictures(self) -> None:
        if not self.monitor.settings.may_show_phones:
            raise web.HTTPForbidden(reason="Pictures are switched off")

    async def picture(self, camera: CameraSnapshot) -> bytes:
        """Return a JPEG, or nothing if the picture is old and must not pass for a live one."""
        frame, now = self.monitor.picture(camera.id)[0], self.monitor.clock.now()
        if frame is None or camera.is_stale:
            return b""
        self._pictures = {
            id: made for id, made in self._pictures.items() if now - made[0] < _KEPT_S
        }
        if camera.id not in self._pictures:
            self._pictures[camera.id] = (now, asyncio.create_task(asyncio.to_thread(_small, frame)))
        return await asyncio.shield(self._pictures[camera.id][1])

    def _bed(self, camera: CameraSnapshot, health: Health) -> Json:
        pictures, replay = self.monitor.settings.may_show_phones, self.monitor.replay(camera.id)
        detail, asks = status.detail(camera), camera.reason in QUESTIONS
        if camera.reason and asks:
            how = tr("Tap your child's face") if pictures else tr("Choose the face on the computer")
            detail = f"{strings.reason(camera.reason)} · {how}"
        has_twin = sum(each.label == camera.label for each in health.cameras) > 1
        bed: Json = {
            "number": camera.number,
            "name": camera.title,
            "title": f"{camera.title} · {camera.name}" if has_twin else camera.label,
            "state": camera.state,
            "icon": ICONS[camera.state],
            "headline": status.headline(camera),
            "detail": strings.dotted(status.alerted(camera), detail),
            "alarm": alarm_of(camera),
            "answer": min(health.answered_with(camera), default=None),
            "episode": live_id(*camera.episodes[-1]) if camera.episodes else None,
            "scope": camera.alerted and status.verdict_scope(camera.alerted),
            "asks": asks and pictures,
            "target": camera.target.to_json(),
        }
        if replay and replay.pictures:
            id, count = live_id(*replay.episode), len(replay.pictures)
            bed["replay"] = {"episode": id, "pictures": count, "hz": REPLAY_HZ}
        return bed

    def _check(self) -> Json:
        check = self.monitor.bedtime()
        return {
            "ready": not check.to_do,
            "headline": bedtime.headline(check),
            "advice": bedtime.advice(check),
            # A bed's own state says the rest.
            "hint": bedtime.advice(check) if check.to_do and not check.to_do.camera else "",
            "lines": [{"grade": each.grade, "text": bedtime.line(each)} for each in check.checks],
            "ways": [{"key": each.key, "text": each.name} for each in check.ways],
            "test_in_s": check.test_in_s,
            "limits": strings.limits(),
        }


def _small(frame: Frame) -> bytes:
    scale = min(1.0, _LONGEST_SIDE / max(frame.image.shape[:2]))
    return jpeg(np.asarray(cv2.resize(frame.image, None, fx=scale, fy=scale), np.uint8), QUALITY)
