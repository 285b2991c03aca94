"""The routes that change the log: verdicts, care notes and who is on duty."""

import asyncio
from dataclasses import asdict, replace
from typing import Annotated, Literal

from aiohttp import web
from msgspec import Meta

from eyesign.app.phone import guard
from eyesign.app.phone.calls import Table, in_turn, route
from eyesign.app.phone.feed import Feed, Json
from eyesign.app.present import strings
from eyesign.app.qt import tr
from eyesign.app.services import notes
from eyesign.app.services.episodes import Editor, alarm_verdict, eyes_of, find_live, live_id
from eyesign.core.errors import EyesignError
from eyesign.core.monitor.service import MonitorService
from eyesign.core.monitor.snapshot import CameraSnapshot
from eyesign.core.records import MAX_NAME, MAX_NOTE, Care, Note, Verdict, Who, care_buttons

TABLE: Table = []
_UNDO_S = 600
_Said = Literal["real", "false", "unsure", ""]


@route(TABLE, "POST /api/episodes/{id}/verdict")
def _judge(id: str, verdict: _Said, was: _Said | None = None) -> None:
    Editor().judge(find_live(id), Verdict(verdict) if verdict else None, was and Verdict(was))


@route(TABLE, "POST /api/alarms/verdict")
def _judge_alarm(
    episodes: Annotated[list[str], Meta(min_length=1)], verdict: Verdict | None, was: Verdict | None
) -> None:
    Editor().judge_alarm(episodes, verdict, was)


@route(TABLE, "GET /api/alarms/{id}")
def _alarm(id: str) -> Json:
    return {"id": id, "verdict": alarm_verdict([id])}


@route(TABLE, "GET /api/episodes/{id}/{when:before|during}")
async def _eyes(feed: Feed, id: str, when: str) -> bytes:
    feed.catch_up()
    for alert in feed.alerts:
        # Once its camera has stopped, only the journal can say that it is not deleted.
        if live_id(*alert.episode) == id and alert.camera_id in feed.monitor.cameras:
            return (alert.eyes if when == "during" else alert.eyes_before) or b""
    stored = await in_turn(feed, lambda: eyes_of(find_live(id)))
    return stored[when == "during"] or b""


@route(TABLE, "POST /api/beds/{number}/note")
async def _note(
    request: web.Request,
    monitor: MonitorService,
    camera: CameraSnapshot,
    care: str,
    text: Annotated[str, Meta(max_length=MAX_NOTE)] = "",
    dose: Annotated[str, Meta(max_length=MAX_NAME)] = "",
) -> Json:
    known = care in (*Care, *care_buttons(monitor.settings.care_buttons))
    if not known or (care == Care.OTHER and not text.strip()):
        raise web.HTTPBadRequest(reason=tr("Choose the care, or type a note."))
    note = Note(camera.person, monitor.clock.wall(), care, text, camera.name, dose=dose)
    # Named by its key, it is stored once even if eyesign restarts between two tries.
    note = replace(note, id=guard.key_of(request) or note.id)
    note = await asyncio.to_thread(notes.save, monitor, note)
    return {"id": note.id, "text": strings.note(note), "note": asdict(note)}


@route(TABLE, "GET /api/beds/{number}/medicines")
def _medicines(camera: CameraSnapshot) -> Json:
    given = notes.last_medicines(Who(camera.person, None if camera.person else camera.name))
    return {"bed": camera.number, "medicines": [{"text": n.text, "dose": n.dose} for n in given]}


@route(TABLE, "POST /api/notes/{id}/undo")
def _undo_note(monitor: MonitorService, id: str, was: Note | None = None) -> None:
    stored = notes.find(monitor, id)
    if not stored or (not was and stored.moment < monitor.clock.wall() - _UNDO_S):
        raise EyesignError(tr("Older notes are corrected on the computer."))
    notes.delete(monitor, replace(was or stored, id=id))


@route(TABLE, "POST /api/notes/{id}/restore")
def _restore_note(monitor: MonitorService, id: str, was: Note) -> None:
    notes.save(monitor, replace(was, id=id), replace(was, id=id, deleted=True))


@route(TABLE, "POST /api/duty")
def _go_on_duty(monitor: MonitorService, name: str, was: str) -> None:
    notes.go_on_duty(monitor, name, was)
