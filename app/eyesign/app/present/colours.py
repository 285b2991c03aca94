"""The palettes and the states' icons. No red is used: that is the ventilator's and oximeter's."""

from dataclasses import dataclass

from eyesign.core.monitor.states import State

_EYE = "M2 12c3-5 6.5-7 10-7s7 2 10 7c-3 5-6.5 7-10 7s-7-2-10-7z"
_PUPIL = "M9 12a3 3 0 1 0 6 0a3 3 0 1 0-6 0"
_RING = "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0"
_BELL = "M5 17c2-2 1.5-4 1.5-7a5.5 5.5 0 0 1 11 0c0 3-.5 5 1.5 7zM10 20.5h4"
UNHEARD_ICON = _BELL + "M4 21L20 3"
ICONS = {
    State.WATCHING: _EYE + _PUPIL,
    State.ALERT: _BELL,
    State.FACE_NOT_VISIBLE: _EYE + "M4 21L20 3",
    State.POOR_PICTURE: "M3 5h18v14H3zM12 8.5v4M12 15.5v.1",
    State.CAMERA_LOST: "M2 7h14v11H2zM16 11l6-3v9l-6-3M3 22L18 3",
    State.BEHIND: "M6 3h12M6 21h12M7 3c0 7 10 11 10 18M17 3c0 7-10 11-10 18",
    State.PAUSED: _RING + "M10 9v6M14 9v6",
    State.STARTING: _RING + "M12 7v5l3 2",
    State.FINISHED: _RING + "M9.5 9.5h5v5h-5z",
}
"""SVG paths on a square of 24."""


@dataclass(frozen=True)
class Colours:
    page: str
    card: str
    line: str
    text: str
    faint: str
    accent: str
    accent_wash: str
    on_accent: str
    amber: str
    on_amber: str
    blind: str
    blind_wash: str
    screen: str

    def of_state(self, state: State | None) -> tuple[str, str]:
        """Return a state's background, and the colour of words and icons on it."""
        match state:
            case State.ALERT:
                return self.amber, self.on_amber
            case State.WATCHING:
                return self.accent_wash, self.accent
            case State.CAMERA_LOST | State.BEHIND:
                return self.blind, self.on_accent
            case State.FACE_NOT_VISIBLE | State.POOR_PICTURE:
                return self.blind_wash, self.blind
            case _:
                return self.line, self.text


DAY = Colours(
    page="#f3f5f4",
    card="#ffffff",
    line="#dce2e0",
    text="#1e2b2a",
    faint="#5a6a68",
    accent="#14695f",
    accent_wash="#d9eee9",
    on_accent="#ffffff",
    amber="#f7b733",
    on_amber="#33230a",
    blind="#4b47a0",
    blind_wash="#e3e2f7",
    screen="#182120",
)
NIGHT = Colours(
    page="#090c0c",
    card="#121716",
    line="#232b2a",
    text="#9aa6a3",
    faint="#78837f",
    accent="#4f9a8e",
    accent_wash="#10241f",
    on_accent="#070a0a",
    amber="#b07d1c",
    on_amber="#0f0a02",
    blind="#8783c9",
    blind_wash="#1b1a33",
    screen="#040606",
)
