"""What anybody may fetch: the page's files, its words and its tones. None holds a user's data."""

import io
import json
import re
import wave
from functools import cache
from html import escape

from eyesign.app import qt
from eyesign.app.present.tones import RATE, samples_of
from eyesign.app.qt import tr
from eyesign.core.monitor.alarms import Tone

_PAGE = qt.RESOURCES / "phone"
# Python's own table comes from the Windows registry, where scripts are often plain text.
_TYPES = {
    "css": "text/css; charset=utf-8",
    "html": "text/html; charset=utf-8",
    "js": "text/javascript; charset=utf-8",
    "json": "application/json",
    "svg": "image/svg+xml",
    "wav": "audio/wav",
}


@cache
def files() -> dict[str, tuple[bytes, str]]:
    """Return each file's content and type, by name. No request names a path on the disk."""
    paths = [*_PAGE.iterdir(), qt.RESOURCES / "eyesign.svg"]
    found = {path.name: path.read_bytes() for path in paths if path.suffix[1:] in _TYPES}
    found |= {f"{tone.name.lower()}.wav": _wav(samples_of(tone)) for tone in Tone}
    # Playing this to its end shows that the page can ring, and wakes nobody.
    found["silence.wav"] = _wav(bytes(RATE // 2))
    texts, words = page_texts(), {}
    for language in qt.LANGUAGES:
        with qt.speaking(language):
            words[language] = {text: tr(text) for text in texts}
    found["words.json"] = json.dumps(words).encode()
    return {name: (body, _TYPES[name.rpartition(".")[2]]) for name, body in found.items()}


def page_texts() -> list[str]:
    """Return the page's own texts. Its scripts give them to `tr`, and its HTML has attributes."""
    source = "".join(
        path.read_text("utf-8") for path in _PAGE.iterdir() if path.suffix[1:] in _TYPES
    )
    return re.findall(r'(?:\btr\(|data-tr=|data-label=)"([^"]+)"', source)


def notice(title: str, *lines: str, button: str = "") -> str:
    """Return a page for a browser that is not paired. Its `button` posts to its own address."""
    body = f"<h1>{escape(title)}</h1>" + "".join(f"<p>{escape(line)}</p>" for line in lines)
    body += button and f'<form method="post"><button class="big">{escape(button)}</button></form>'
    page = (_PAGE / "notice.html").read_text("utf-8")
    return page.format(language=qt.locale().name()[:2], body=body)


def invitation() -> str:
    where = tr(
        "Use the browser that you will keep open at night. If this is a scanner's own view, "
        "first choose to open it in Safari or Chrome."
    )
    what = tr("This phone will show the beds and ring for their alarms.")
    return notice("eyesign", what, where, button=tr("Pair this phone"))


def _wav(samples: bytes) -> bytes:
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(samples)
    return buffer.getvalue()
