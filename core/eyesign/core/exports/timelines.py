"""The exports that lie along one video's timeline: ELAN, BORIS and WebVTT."""

import html
import mimetypes
import os
import re
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from eyesign.core.exports import sheets
from eyesign.core.exports.rows import verdict_of
from eyesign.core.exports.sheets import Cell, plain_text
from eyesign.core.journal import events, notes, query
from eyesign.core.journal.database import Journal
from eyesign.core.records import Recording
from eyesign.core.requests import Selection
from eyesign.core.system import dates

_NOTE_MS = 2000
_NUMBER_LIKE = re.compile(r"[-+.\de\s]*\d[.\s]*|true|false|[-+]?inf(inity)?", re.IGNORECASE)


@dataclass(frozen=True)
class _Cue:
    start_ms: int
    end_ms: int
    code: str
    detail: str
    note: str
    sign: str = ""
    """The taught sign that fired, if it was no squeeze."""


def write_vtt(journal: Journal, recording: Recording, selection: Selection, path: Path) -> None:
    cues = _cues(journal, recording, selection)
    blocks = ["WEBVTT", f"NOTE {_cue_text(_provenance(recording))}"]
    # These let eyesign read the file back as labels.
    about = {"video": recording.path and recording.name, "person": recording.person}
    blocks += [f"NOTE {key}: {_cue_text(text)}" for key, text in about.items() if text]
    for cue in cues:
        title = {"closure": "Strong eye closure"}.get(cue.code, cue.code.replace("_", " "))
        title = cue.sign or title.capitalize()
        timing = f"{_vtt_time(cue.start_ms)} --> {_vtt_time(cue.end_ms)}"
        blocks.append(timing + "\n" + _cue_text(f"{title} ({cue.detail})\n{cue.note}"))
    path.write_text("\n\n".join(blocks) + "\n", encoding="utf-8", newline="\n")


def write_boris(journal: Journal, recording: Recording, selection: Selection, path: Path) -> None:
    """Write each state event as a row for its start and one for its stop, as BORIS takes it."""
    cues = _cues(journal, recording, selection)
    table: list[tuple[float, Cell, str, str, str]] = []
    reached: dict[str, int] = {}
    for cue in cues:
        # BORIS pairs the rows of one code in turn, so its events may not overlap or even touch.
        start_ms = max(cue.start_ms, reached.get(cue.code, -1) + 1)
        edges = [start_ms] if cue.code == "care_note" else [start_ms, max(cue.end_ms, start_ms + 1)]
        reached[cue.code] = edges[-1]
        comment = ": ".join(filter(None, (cue.sign, cue.note)))
        table += [
            (ms / 1000, recording.person or "", cue.code, cue.detail, comment) for ms in edges
        ]
    # BORIS turns a column into numbers unless some cell in it is none, and 007 would become 7.
    columns = [[str(row[index]) for row in table if row[index]] for index in (1, 3, 4)]
    if any(texts and all(map(_NUMBER_LIKE.fullmatch, texts)) for texts in columns):
        table.insert(0, (0, "eyesign", "about", "eyesign", _provenance(recording)))
    header = ("time", "subject", "code", "modifier", "comment")
    listed = (header, sorted(table, key=lambda row: row[0]))
    about = (("about",), [[_provenance(recording)]])
    # BORIS reads only the first sheet. The last lets eyesign read the file back as labels.
    video = (("video_file", "person"), [[recording.path, recording.person]])
    with path.open("wb") as file:
        sheets.write_xlsx(file, {"Events": listed, "About": about, "Video": video})


def write_eaf(journal: Journal, recording: Recording, selection: Selection, path: Path) -> None:
    cues = _cues(journal, recording, selection)
    root = Element(
        "ANNOTATION_DOCUMENT",
        {
            "AUTHOR": "",
            "DATE": dates.iso(time.time()),
            "FORMAT": "3.0",
            "VERSION": "3.0",
            "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
            "xsi:noNamespaceSchemaLocation": "http://www.mpi.nl/tools/elan/EAFv3.0.xsd",
        },
    )
    header = SubElement(root, "HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
    _link_video(header, recording, path.parent)
    order, count = SubElement(root, "TIME_ORDER"), 0
    for name, annotations in _tiers(cues).items():
        participant = plain_text(recording.person or "")
        tier = SubElement(
            root, "TIER", TIER_ID=name, LINGUISTIC_TYPE_REF="eyesign", PARTICIPANT=participant
        )
        for start_ms, end_ms, text in annotations:
            count += 1
            slots = {"TIME_SLOT_REF1": f"ts{2 * count - 1}", "TIME_SLOT_REF2": f"ts{2 * count}"}
            for slot, ms in zip(slots.values(), (start_ms, end_ms), strict=True):
                SubElement(order, "TIME_SLOT", TIME_SLOT_ID=slot, TIME_VALUE=str(ms))
            outer = SubElement(tier, "ANNOTATION")
            aligned = SubElement(outer, "ALIGNABLE_ANNOTATION", slots, ANNOTATION_ID=f"a{count}")
            SubElement(aligned, "ANNOTATION_VALUE").text = plain_text(text)
    order[:] = sorted(order, key=lambda slot: int(slot.attrib["TIME_VALUE"]))
    SubElement(header, "PROPERTY", NAME="eyesign").text = plain_text(_provenance(recording))
    SubElement(header, "PROPERTY", NAME="lastUsedAnnotationId").text = str(count)
    SubElement(root, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID="eyesign", TIME_ALIGNABLE="true")
    indent(root)
    with path.open("wb") as file:
        ElementTree(root).write(file, encoding="UTF-8", xml_declaration=True)


def _provenance(recording: Recording) -> str:
    return (
        f"eyesign model {recording.model}; settings {recording.settings}; "
        f"started {dates.iso(recording.started)}, time zone {dates.zone_at(recording.started)}"
    ) + (f"; that time may be wrong: {recording.time_doubt}" if recording.time_doubt else "")


def _cues(journal: Journal, recording: Recording, selection: Selection) -> list[_Cue]:
    """Return what the recording has within the selection's time, in order."""
    cues = []
    for event in query.within(recording, events.in_video(journal, recording), selection):
        start_ms, end_ms = round(event.start_s * 1000), round(event.end_s * 1000)
        detail = event.reason or verdict_of(event) or ""
        sign = f"Taught sign {event.sign.name}".strip() if event.sign else ""
        cues.append(_Cue(start_ms, max(end_ms, start_ms + 1), event.kind, detail, event.note, sign))
    during = max(selection.start, recording.started), min(selection.end, recording.ended + 1)
    for note in (each for each in notes.between(journal, *during) if each.is_during(recording)):
        at_ms = round((note.moment - recording.started) * 1000)
        said = f"{note.text} {note.dose}" if note.dose else note.text
        cues.append(_Cue(at_ms, at_ms + _NOTE_MS, "care_note", note.care, said))
    return sorted(cues, key=lambda cue: cue.start_ms)


def _tiers(cues: list[_Cue]) -> dict[str, list[tuple[int, int, str]]]:
    """Sort the cues into tiers. One that would overlap another goes on a further tier."""
    tiers: dict[str, list[tuple[int, int, str]]] = {
        name: [] for name in ("episodes", "verdicts", "notes", "unobserved", "care")
    }
    for cue in cues:
        texts = {
            "closure": {"episodes": "closure", "verdicts": cue.detail, "notes": cue.note}
            | ({"signs": cue.sign} if cue.sign else {}),
            "unobserved": {"unobserved": cue.detail},
            "care_note": {"care": f"{cue.detail}: {cue.note}" if cue.note else cue.detail},
        }[cue.code]
        for name, text in texts.items():
            tier, copy = tiers.setdefault(name, []), 1
            while text and tier and tier[-1][1] > cue.start_ms:
                copy += 1
                tier = tiers.setdefault(f"{name} {copy}", [])
            tier += [(cue.start_ms, cue.end_ms, text)] if text else []
    return tiers


def _link_video(header: Element, recording: Recording, folder: Path) -> None:
    if not recording.path:
        return
    kind = mimetypes.guess_type(recording.path)[0] or "video/*"
    # ELAN takes these as they stand, and never decodes a percent sign.
    absolute = Path(recording.path).absolute().as_posix()
    url = plain_text(
        f"file:{absolute}" if absolute[:2] == "//" else f"file:///{absolute.lstrip('/')}"
    )
    media = SubElement(header, "MEDIA_DESCRIPTOR", MEDIA_URL=url, MIME_TYPE=kind)
    # Windows has no relative path from one drive to another.
    with suppress(ValueError):
        relative = Path(os.path.relpath(recording.path, folder)).as_posix()
        media.set(
            "RELATIVE_MEDIA_URL",
            plain_text(relative if relative.startswith("../") else f"./{relative}"),
        )


def _cue_text(text: str) -> str:
    """Escape the text, and drop its empty lines, which would end the cue."""
    lines = html.escape(plain_text(text), quote=False).splitlines()
    return "\n".join(line for line in lines if line.strip())


def _vtt_time(ms: int) -> str:
    return f"{ms // 3_600_000:02}:{ms // 60_000 % 60:02}:{ms // 1000 % 60:02}.{ms % 1000:03}"
