import pytest

from eyesign.core.journal import events
from eyesign.core.journal.database import Journal
from eyesign.core.journal.events import Verdict
from eyesign.core.review.editing import EditError, Editor
from support import logs


def test_edits_keep_their_anchors_and_are_undone_in_order(journal):
    recording, editor = logs.record(journal, 0, 10, [(1, 2)]), Editor(Journal)

    def shown():
        return [(e.start_s, e.detected_s, e.verdict) for e in events.reviewed(journal, recording)]

    editor.move(events.reviewed(journal, recording)[0], 4, 5)
    assert editor.add(recording, 9.7) == 9
    editor.move(events.reviewed(journal, recording)[1], 7, None)
    assert shown() == [(4, 1, None), (7, None, Verdict.REAL)]
    with pytest.raises(EditError):
        editor.move(events.reviewed(journal, recording)[0], None, 3)
    assert [editor.undo() for _ in range(3)] == [9, 9, 1]
    assert shown() == [(1, 1, None)]
