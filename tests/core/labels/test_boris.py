import pytest

from eyesign.core.errors import EyesignError
from eyesign.core.labels.files import read_labels

HEADER = "Media duration (s),Subject,Behavior,Start (s),Stop (s),Media file name\n"


def test_a_video_is_of_the_subject_whose_closures_were_coded(tmp_path):
    (path := tmp_path / "events.csv").write_text(
        HEADER + "60.000|60.000,eyesign,about,0,0,a.mp4\n"
        "60.000|60.000,Nurse,feeding,1,5,a.mp4\n"
        "60.000|60.000,007,closure,6.5,8,a.mp4\n"
    )
    assert [(video.person, video.closures) for video in read_labels(path)] == [("007", [(6.5, 8)])]


def test_times_that_run_on_through_several_videos_are_refused(tmp_path):
    (path := tmp_path / "events.csv").write_text(HEADER + "60.000;90.000,Aiko,closure,66,68,b.mp4")
    with pytest.raises(EyesignError, match="row 2: this observation plays several videos"):
        read_labels(path)
