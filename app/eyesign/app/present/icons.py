"""Each state's icon, as an SVG path on a square of 24."""

from eyesign.core.monitor.states import State

_EYE = "M2 12c3-5 6.5-7 10-7s7 2 10 7c-3 5-6.5 7-10 7s-7-2-10-7z"
_PUPIL = "M9 12a3 3 0 1 0 6 0a3 3 0 1 0-6 0"
_RING = "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0"
ICONS = {
    State.WATCHING: _EYE + _PUPIL,
    State.ALERT: "M5 17c2-2 1.5-4 1.5-7a5.5 5.5 0 0 1 11 0c0 3-.5 5 1.5 7zM10 20.5h4",
    State.FACE_NOT_VISIBLE: _EYE + "M4 21L20 3",
    State.POOR_PICTURE: "M3 5h18v14H3zM12 8.5v4M12 15.5v.1",
    State.CAMERA_LOST: "M2 7h14v11H2zM16 11l6-3v9l-6-3M3 22L18 3",
    State.BEHIND: "M6 3h12M6 21h12M7 3c0 7 10 11 10 18M17 3c0 7-10 11-10 18",
    State.PAUSED: _RING + "M10 9v6M14 9v6",
    State.STARTING: _RING + "M12 7v5l3 2",
    State.FINISHED: _RING + "M9.5 9.5h5v5h-5z",
}
