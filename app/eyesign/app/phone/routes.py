"""The routes for the page, pairing and the beds. Each reads the monitor or passes a command on."""

import asyncio
from typing import Annotated

import msgspec
import numpy as np
from aiohttp import web

from eyesign.app.phone import guard, paired, static
from eyesign.app.phone.calls import Table, route
from eyesign.app.phone.feed import QUALITY, Feed, Json, alarm_of
from eyesign.app.phone.paired import Phone
from eyesign.app.present import moments
from eyesign.app.qt import tr
from eyesign.app.services import episodes
from eyesign.core.errors import EyesignError
from eyesign.core.monitor.marks import Mark
from eyesign.core.monitor.service import MonitorService
from eyesign.core.monitor.snapshot import CameraSnapshot

TABLE: Table = []
# A request for news waits up to a second for some.
_CHECK_EVERY_S, _CHECKS = 0.1, 10
_Fraction = Annotated[float, msgspec.Meta(ge=0, le=1)]


@route(TABLE, "GET /")
@route(TABLE, "GET /static/{name}", name="static")
async def _file(request: web.Request) -> web.Response:
    if not (found := static.files().get(request.match_info.get("name", "index.html"))):
        raise web.HTTPNotFound
    return web.Response(body=found[0], headers={"Content-Type": found[1]})


@route(TABLE, "GET /eyesign.crt")
async def _certificate(feed: Feed) -> web.Response:
    if not feed.authority:
        raise web.HTTPNotFound
    return web.Response(body=feed.authority, content_type="application/x-x509-ca-cert")


@route(TABLE, "POST /pair/{code}", name="pair")
# A link checker's HEAD must not use the code up.
@route(TABLE, "GET /pair/{code}", name="pair", allow_head=False)
async def _pair(request: web.Request, feed: Feed) -> web.Response:
    """Pair a program at once, and a browser on a tap: a scanner's own view opens links too."""
    peer, now, phone = request.remote or "", feed.monitor.clock.now(), request.get(guard.PHONE)
    if feed.pairing.is_barred(peer, now):
        raise web.HTTPTooManyRequests
    offer = feed.pairing.match(request.match_info["code"], peer, now)
    if not offer and not phone:
        raise web.HTTPForbidden(reason="The code is wrong, used or expired")
    if not phone and request.method == "GET" and guard.is_browsing(request):
        return web.Response(text=static.invitation(), content_type="text/html")
    response = web.Response(status=303, headers={"Location": "/"})
    if not phone:
        phone, token = paired.add(request.host.lower())
        guard.give_cookie(response, token)
    if offer:
        offer.phone = phone.id
    return response


@route(TABLE, "POST /api/phone/name")
async def _rename(phone: Phone, name: str) -> None:
    paired.rename(phone, name)


@route(TABLE, "GET /api/state")
async def _state(
    request: web.Request, feed: Feed, phone: Phone, after: str = "", listening: str = ""
) -> web.Response:
    """Reply with the state once it changes. Each request also shows that the page runs."""
    if listening == "1":
        feed.listeners.hear(phone.id, feed.monitor.clock.now())
    elif listening == "0":
        feed.listeners.sign_off(phone.id)
    elif listening == "lost":
        feed.listeners.lose(phone.id)
    for _ in range(_CHECKS):
        if after != feed.version():
            break
        await asyncio.sleep(_CHECK_EVERY_S)
    response = web.json_response(feed.state() | {"phone": phone.name})
    if not after:
        guard.give_cookie(response, request.cookies[guard.COOKIE])
    return response


@route(TABLE, "GET /api/beds/{number}/picture")
async def _picture(feed: Feed, camera: CameraSnapshot) -> bytes:
    return await feed.picture(camera)


@route(TABLE, "GET /api/beds/{number}/replay")
async def _replay(monitor: MonitorService, camera: CameraSnapshot, episode: str = "") -> bytes:
    """Return the pictures of this episode's replay in one tall JPEG, while it is the latest."""
    replay = monitor.replay(camera.id)
    if not (replay and replay.pictures and episodes.live_id(*replay.episode) == episode):
        return b""
    return await asyncio.to_thread(lambda: episodes.jpeg(np.vstack(replay.pictures), QUALITY))


@route(TABLE, "POST /api/beds/{number}/acknowledge")
async def _acknowledge(
    monitor: MonitorService, camera: CameraSnapshot, phone: Phone, alarm: str
) -> Json:
    if alarm != alarm_of(camera):
        return {"answered": False, "episodes": []}
    health = monitor.health()
    monitor.acknowledge(*health.answered_with(camera), by=phone.name, only=camera.trouble)
    return {"answered": True, "episodes": episodes.ringing_ids(health, camera)}


@route(TABLE, "POST /api/beds/{number}/face")
async def _choose_face(
    feed: Feed, camera: CameraSnapshot, spot: tuple[_Fraction, _Fraction], was: str
) -> None:
    feed.check_pictures()
    if camera.target.to_json() != was:
        raise EyesignError(tr("Somebody has chosen a face since, so nothing was changed."))
    feed.monitor.change_camera(camera.id, target=camera.target.at(*spot))


@route(TABLE, "POST /api/beds/{number}/sign")
async def _mark_sign(monitor: MonitorService, camera: CameraSnapshot) -> Json:
    if mark := await asyncio.to_thread(monitor.mark_sign, camera.id):
        return _marked(mark)
    raise EyesignError(moments.unseen(camera.title))


@route(TABLE, "POST /api/signs/{id}/choose")
async def _choose_moment(monitor: MonitorService, id: str, chosen: int) -> Json:
    return _marked(monitor.marks.choose(id, chosen))


@route(TABLE, "POST /api/signs/{id}/undo")
async def _undo_sign(monitor: MonitorService, id: str) -> Json:
    return _marked(monitor.marks.undo(id))


@route(TABLE, "GET /api/signs/{id}/{chosen:[0-9]}/{when:before|during}")
async def _sign_eyes(monitor: MonitorService, id: str, chosen: str, when: str) -> bytes:
    mark, number = monitor.marks.get(id), int(chosen)
    if not (mark and mark.camera_id in monitor.cameras and number < len(mark.choices)):
        raise web.HTTPNotFound
    choice = mark.choices[number]
    return (choice.eyes if when == "during" else choice.eyes_before) or b""


@route(TABLE, "POST /api/sound-pause")
async def _pause_sound(monitor: MonitorService, paused: bool) -> None:
    monitor.pause_sound(60 * monitor.settings.sound_pause_min if paused else 0)


@route(TABLE, "POST /api/test-alarm")
async def _test_alarm(monitor: MonitorService) -> None:
    monitor.test_alarm()


@route(TABLE, "POST /api/heard")
async def _heard(monitor: MonitorService, ways: list[str] | None) -> None:
    monitor.heard(ways)


def _marked(mark: Mark | None) -> Json:
    if not mark:
        raise EyesignError(
            tr("This mark can no longer be changed here. Use Review on the computer.")
        )
    text = moments.marked(mark)
    return {"id": mark.id, "chosen": mark.chosen, "choices": len(mark.choices), "text": text}
