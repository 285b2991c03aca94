"""The day and night palettes. There is no red: that belongs to the ventilator and the oximeter."""

from dataclasses import dataclass

from eyesign.core.monitor.states import State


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
        """A background, and the colour of words and icons on it."""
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
