"""What fired, and what a lesson held back, through the real alarm loop and journal."""

from datetime import date, time

import numpy as np
import pytest

from eyesign.app.present import status
from eyesign.app.services import episodes
from eyesign.core.journal import events, recordings
from eyesign.core.monitor import notifier
from eyesign.core.monitor.snapshot import Alert
from eyesign.core.records import Verdict, Who
from eyesign.core.settings import Settings
from eyesign.core.stats import night
from eyesign.core.system import dates
from eyesign.core.system.intervals import Hours
from eyesign.core.types import Prediction, TaughtSign
from support import shades
from support.bedside import Bedside
from support.shades import CALM, TIGHT

FROWN = TaughtSign("Frown", date(2026, 3, 1))
SIGN, QUIET = CALM + 1, CALM + 2


@pytest.fixture
def bedside(monkeypatch):
    shades.score_by_shade(monkeypatch)
    monkeypatch.setitem(shades.OUTCOMES, 201, Prediction(0, True, 0.9, sign=FROWN))
    monkeypatch.setitem(shades.OUTCOMES, 202, Prediction(1, True, 0.1, untaught=0.9))
    watching = Bedside(monkeypatch, Settings(), shades.load)
    yield watching
    watching.close()


def show(bedside, cot, *pictures):
    bedside.show(cot, [CALM] * 2 + list(np.repeat(pictures, 5, axis=0)) + [CALM] * 8)


@pytest.mark.parametrize(
    ("with_name", "sent"), [(True, "Ai-chan's frown (taught sign) at"), (False, "Taught sign at")]
)
def test_a_sign_rings_and_is_logged_by_its_name(bedside, monkeypatch, with_name, sent):
    name, bedside.settings.notify_with_name = "Ai-chan's frown", with_name
    sign, messages, cot = TaughtSign(name, FROWN.taught), [], bedside.plug_in()
    monkeypatch.setitem(shades.OUTCOMES, 201, Prediction(0, True, 0.9, sign=sign))
    monkeypatch.setattr(notifier.Notifier, "notify", lambda *given: messages.append(given[-1]))
    show(bedside, cot, SIGN)
    assert status.headline(bedside.status(cot)) == name
    assert any(message.body.startswith(sent) for message in messages)
    show(bedside, cot, TIGHT)
    assert status.headline(bedside.status(cot)) == "Strong eye closure"
    show(bedside, cot, SIGN, TIGHT)
    assert [each.sign for each in bedside.events() if isinstance(each, Alert) and each.sounds] == [
        sign,
        None,
        sign,
    ]
    [(_, found)] = bedside.log()
    assert [each.sign for each in found if not each.reason] == [sign, None, None]


def test_what_a_lesson_quietens_is_not_counted_and_a_sample_is_reviewed(bedside, journal):
    cot = bedside.plug_in()
    show(bedside, cot, QUIET, TIGHT)
    for _ in range(10):
        show(bedside, cot, QUIET)
    assert sum(isinstance(each, Alert) and each.sounds for each in bedside.events()) == 1
    [(recording, _)] = bedside.log()
    assert len(events.quietened(journal, recording)) == 10
    assert recordings.episode_counts(journal)[recording.id][0] == 1

    def read():
        began = dates.local(recording.started)
        hours = Hours(time(began.hour), time(began.hour))
        return night.summarise(journal, Who("Aiko"), hours, began.date(), recording.ended + 60)

    assert (read().count.episodes, len(read().quietened), len(read().to_review)) == (1, 10, 6)
    offered = read().to_review[-1].clearest
    assert episodes.find_live(episodes.id_of(recording, offered)) == offered
    episodes.Editor().judge(offered, Verdict.REAL)
    assert (read().count.confirmed, len(read().to_review)) == (1, 6)
