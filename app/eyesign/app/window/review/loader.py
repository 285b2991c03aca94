"""Decodes the player's frames and sound, away from the window's thread."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from queue import SimpleQueue

from eyesign.app.window.common.overlay import OverlayFitter, Shown
from eyesign.app.window.context import AppContext, explain
from eyesign.app.window.review.sound import Spell
from eyesign.core.analysis.playback import Playback
from eyesign.core.face.following import FaceFollower
from eyesign.core.records import Recording
from eyesign.core.types import Face, Floats, Frame, Tracker
from eyesign.core.video.sound import RATE, Samples
from eyesign.models import loading

# After a jump this long, the face is looked for afresh.
_JUMP_S = 1.0


@dataclass(eq=False)
class FrameRequest:
    """Asks for the frame at a time. The loader fills in `shown`, or else the `problem`."""

    recording: Recording
    time_s: float
    frames: int = 0
    """How many frames to step from that time."""
    following: Recording | None = None
    """The recorder's next file."""
    spell: Spell | None = None
    """None while paused."""
    shown: Shown | None = None
    problem: str = ""


class FrameLoader:
    """Decodes and fits the newest frame that was asked for, on its own thread."""

    def __init__(self, app: AppContext) -> None:
        self.answered: FrameRequest | None = None
        self.took_s = 0.0
        """How long the last answer took."""
        self._app = app
        self._request: FrameRequest | None = None
        self._jobs = SimpleQueue[Callable[[], object] | None]()
        self._resources = ExitStack()
        self._playback: Playback | None = None
        self._tracker: Tracker | None = None
        self._follower: FaceFollower | None = None
        self._fitter = OverlayFitter()
        self._fitted: Shown | None = None
        self._fitted_mode = ""
        self._spell: Spell | None = None
        self._sound: Iterator[Samples] | None = None
        self._thread = threading.Thread(target=self._run, name="frame loader", daemon=True)
        self._thread.start()

    def ask(self, request: FrameRequest) -> None:
        self._request = request
        self._jobs.put(partial(self._answer, request))

    def close_file(self) -> threading.Event:
        """Close the video until the next request, and return an event that is set once it is."""
        self._jobs.put(self._close)
        self._jobs.put((closed := threading.Event()).set)
        return closed

    def stop(self) -> None:
        self._jobs.put(None)
        self._thread.join(10)

    def _run(self) -> None:
        with self._resources:
            self._resources.callback(self._close)
            while job := self._jobs.get():
                job()

    def _answer(self, request: FrameRequest) -> None:
        if request is not self._request:
            return
        began = time.monotonic()
        try:
            videos = (request.recording, request.following)
            if not self._playback or self._playback.videos != videos:
                self._close()
                self._playback = Playback(*videos)
            frame = self._playback.step(request.time_s, request.frames)
            self._feed(self._playback, request.spell)
            request.shown = self._overlaid(request, frame) if frame else None
        except Exception as error:
            request.shown, request.problem = None, explain(error)
            self._close()
        self.answered, self.took_s = request, time.monotonic() - began
        if request.spell:
            request.spell.ready = True

    def _overlaid(self, request: FrameRequest, frame: Frame) -> Shown:
        last, mode = self._fitted, self._app.settings.overlay
        if last and last.frame is frame and mode == self._fitted_mode:
            return last
        # This converts its pixels here, and not on the window's thread.
        _ = frame.grey
        if mode == "off" or not last or abs(frame.time_s - last.frame.time_s) > _JUMP_S:
            self._follower = None
        if not (self._follower or request.spell):
            # Finding the face takes a moment. Playing waits for that, and a scrub does not.
            request.shown, self.answered = Shown(frame), request
            if self._request and abs(self._request.time_s - frame.time_s) > _JUMP_S:
                return Shown(frame)
        hint = None if mode == "off" else self._hint(request.recording, frame)
        self._fitted, self._fitted_mode = self._fitter.show(frame, hint, mode), mode
        return self._fitted

    def _feed(self, playback: Playback, spell: Spell | None) -> None:
        """Decode some more of the spell's sound, if it has any."""
        if spell is not self._spell:
            self._spell, self._sound = spell, None
            if spell and spell.audible:
                self._sound = playback.sound(spell.start_s, spell.speed)
        if spell and self._sound:
            # A second of sound outlasts the decoding of a slow picture.
            while sum(map(len, spell.blocks.copy())) < RATE:
                spell.blocks.append(next(self._sound))

    def _close(self) -> None:
        if self._playback:
            self._playback.close()
        self._playback = self._spell = self._sound = self._fitted = None

    def _hint(self, recording: Recording, frame: Frame) -> Floats | None:
        if not self._tracker:
            kind = loading.usable(self._app.config)[0].tracker
            self._tracker = self._resources.enter_context(closing(loading.load_tracker(kind)))
        if not self._follower:
            self._follower = FaceFollower(self._tracker, recording.target)
            self._fitter.reset()
        face = self._follower.locate(frame)
        return face.points if isinstance(face, Face) else None
