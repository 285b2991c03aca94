from xml.etree import ElementTree

import openpyxl
import pytest

from eyesign.app.services.exporting import export
from eyesign.core.config import Format
from eyesign.core.labels.files import LabelledVideo, read_labels
from eyesign.core.records import Verdict
from eyesign.core.requests import Selection
from support import logs


@pytest.mark.parametrize("name", ["夜 #1.mp4", "100%25 sure.mp4"])
def test_elan_is_given_the_path_as_it_stands(journal, tmp_path, name):
    (video := tmp_path / name).touch()
    logs.record(journal, 1_780_000_000, 60, [(5, 6)], path=str(video))
    export(Format.EAF, Selection(), tmp_path / "a.eaf")
    media = ElementTree.parse(tmp_path / "a.eaf").find("HEADER/MEDIA_DESCRIPTOR")
    assert media.get("MEDIA_URL") == f"file:///{video.as_posix().lstrip('/')}"
    assert media.get("RELATIVE_MEDIA_URL") == f"./{name}"
    assert read_labels(tmp_path / "a.eaf")[0].path == video


@pytest.mark.parametrize(
    ("name", "subjects"), [("007", ["eyesign", "007", "007"]), ("R2", ["R2", "R2"])]
)
def test_boris_gets_no_column_that_it_would_read_as_numbers(journal, tmp_path, name, subjects):
    logs.record(journal, 1_780_000_000, 60, [(5, 6)], person=name)
    export(Format.BORIS, Selection(), tmp_path / "a.xlsx")
    rows = list(openpyxl.load_workbook(tmp_path / "a.xlsx").worksheets[0].values)
    assert [row[1] for row in rows[1:]] == subjects


def test_the_export_for_boris_is_read_back_as_labels(journal, tmp_path):
    (video := tmp_path / "a.mp4").touch()
    spans = [(5, 6), (10, 11), (15, 16)]
    recording = logs.record(journal, 1_780_000_000, 60, spans, [(20, 30)], "007", path=str(video))
    logs.annotate(journal, recording, 0, Verdict.REAL)
    logs.annotate(journal, recording, 1, Verdict.FALSE)
    export(Format.BORIS, Selection(), tmp_path / "a.xlsx")
    wanted = LabelledVideo(video, "007", "train", [(5, 6)], [(15, 16), (20, 30)])
    assert read_labels(tmp_path / "a.xlsx") == [wanted]
