import io
import random
import tracemalloc
import zipfile
from datetime import date, time

import openpyxl
import pympi
import pytest

from eyesign.core.errors import EyesignError
from eyesign.core.labels.evaluation import Disagreement, tallies, tally
from eyesign.core.labels.files import LabelledVideo, read_labels, seconds
from eyesign.core.labels.tables import read_table
from eyesign.core.system.dates import clock, parse_day
from eyesign.core.types import Event, GapReason

HEADER = "video,person,split,start_s,end_s,label\n"


def expected(folder):
    return [
        LabelledVideo(folder / "a.mp4", "Aiko", "dev", [(6.5, 68.25)], [(70, 71)]),
        LabelledVideo(folder / "b.mp4", "Ben", "train"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        HEADER
        + "a.mp4,Aiko,dev,6.5,68.25,closure\na.mp4,Aiko,dev,70,71,unsure\nb.mp4,Ben,train,,,none\n",
        "\ufeffNight labels;;\r\n\r\nVideo;Person;Split;Start_S;End (s);LABEL\r\n"
        "a.mp4;Aiko;Dev;6,5;1:08,25;Closure\r\n;;;;;\r\na.mp4; Aiko ;DEV;0:01:10;71;UNSURE\r\n"
        "b.mp4;Ben;train;;;None",
        "label\tend_s\tstart_s\tvideo\tperson\tsplit\tcomment\n"
        'closure\t68.25\t6.5\ta.mp4\tAiko\tdev\t"x\ny"\n'
        "unsure\t71\t70\ta.mp4\tAiko\tdev\nnone\t\t\tb.mp4\tBen\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text, tmp_path):
    (tmp_path / "labels.csv").write_bytes(text.encode())
    assert read_labels(tmp_path / "labels.csv") == expected(tmp_path)


def test_a_workbook_with_a_title_and_cells_formatted_as_times(tmp_path):
    workbook = openpyxl.Workbook()
    sheet = workbook.create_sheet("labels")
    for row in (
        ["Labels"],
        [],
        HEADER.strip().split(","),
        ["a.mp4", "Aiko", "dev", 6.5, time(0, 1, 8, 250000), "closure"],
        ["a.mp4", "Aiko", "dev", 70, 71, "unsure"],
        ["b.mp4", "Ben", "train", None, None, "none"],
    ):
        sheet.append(row)
    workbook.save(tmp_path / "labels.xlsx")
    assert read_labels(tmp_path / "labels.xlsx") == expected(tmp_path)


def test_an_elan_file_finds_its_video_beside_it(tmp_path):
    document = pympi.Elan.Eaf()
    document.add_linked_file("file:///C:/gone/a.mp4", mimetype="video/mp4")
    document.add_tier("eyes", part="Aiko")
    document.add_tier("speech")
    document.add_annotation("eyes", 6500, 68250, "Closure")
    document.add_annotation("eyes", 70000, 71000, "unsure")
    document.add_annotation("speech", 0, 1000, "good morning")
    document.to_file(str(tmp_path / "a.eaf"))
    (tmp_path / "a.mp4").touch()
    wanted = LabelledVideo(tmp_path / "a.mp4", "Aiko", "train", [(6.5, 68.25)], [(70, 71)])
    assert read_labels(tmp_path / "a.eaf") == [wanted]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "\na.mp4,A,dev,soon,2,closure", "row 3: “soon” is not a time"),
        (HEADER + "a.mp4,A,dev,3,2,closure", "row 2: it ends at 2 s"),
        (HEADER + "a.mp4,A,dev,nan,2,closure", "row 2: “nan” is not a time"),
        (HEADER + "a.mp4,A,dev,1,2,blink", "row 2: the label “blink”"),
        (HEADER + "a.mp4,A,dev,1,5,2,5,closure", "row 2: it has more cells"),
        (HEADER + "a.mp4,A,dev,,,none\na.mp4,A,train,,,none", "row 3: an earlier row"),
        (HEADER + "a.mp4,A,train,,,none", "no split named dev, only train"),
        (HEADER + 'a.mp4,A,dev,1,2,"closure\nb.mp4,A,dev,1,2,closure', "never closed"),
        (HEADER + 'a.mp4,A,dev,1.5,"1,077",closure', "thousands or decimals"),
        ("video,start_s,label\n", "no column named end_s"),
        ("video,person,start,end,label\n", "no column named start_s, end_s"),
        ("file,from,to\n", "no column named video, start_s, end_s, label"),
        ("Media file name,Behavior,Start (s)\n", "no column named stop_s"),
        (HEADER, "no rows"),
    ],
)
def test_a_bad_table_is_named_with_its_row(text, message, tmp_path):
    (tmp_path / "labels.csv").write_text(text, encoding="utf-8")
    with pytest.raises(EyesignError, match=message):
        read_labels(tmp_path / "labels.csv", "dev")


def test_mangled_tables_give_labels_or_a_message(tmp_path):
    chance, outcomes = random.Random(0), set()
    for _ in range(400):
        content = bytearray((HEADER + "a.mp4,A,dev,1:05.5,70,closure\n" * 2).encode())
        for _ in range(chance.randrange(3)):
            content[chance.randrange(len(content))] = chance.choice(b'\0\xff",;:\n-9 /')
        (tmp_path / "labels.csv").write_bytes(content)
        try:
            videos = read_labels(tmp_path / "labels.csv")
            outcomes.add(all(0 <= a < b for video in videos for a, b in video.closures))
        except EyesignError:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}


def test_times_are_read_as_they_are_shown():
    chance = random.Random(0)
    for value in [59.96, 3599.99, *(chance.uniform(0, 50_000) for _ in range(300))]:
        assert seconds(clock(value)) == pytest.approx(value, abs=0.051)


@pytest.mark.parametrize(
    "text",
    ["2026-03-04", "2026/3/4", "20260304", "4 March 2026", "Mar 4, 2026", "２０２６年3月4日"],
)
def test_a_date_may_be_spelled_any_clear_way(text):
    assert parse_day(text) == date(2026, 3, 4)


@pytest.mark.parametrize("text", ["03/04/2026", "March 2026", "26-03-26", "soon", "2026-02-30"])
def test_an_unclear_date_is_refused(text):
    with pytest.raises(EyesignError, match="2026-03-31"):
        parse_day(text)


def test_episodes_are_scored_by_the_labels_rules(tmp_path):
    video = LabelledVideo(tmp_path, "A", "dev", [(1, 2), (8, 9)], [(4, 5)])
    spans = [(1.5, 2.1), (4.5, 5.1), (6, 7)]
    events = [Event(*span) for span in spans]
    total = tally(video, [*events, Event(8, 10, reason=GapReason.NO_FACE)], 10)
    assert (total.closures, total.found, total.false_alerts, total.unobserved_s) == (2, 1, 1, 2)
    assert (total.true_positives, total.false_positives, total.false_negatives) == (15, 30, 45)
    assert total.f1 == pytest.approx(30 / 105)


@pytest.mark.parametrize(
    ("labels", "episodes", "counts", "wrong"),
    [
        ([[], [], []], [[(9, 10)], [(0, 10)], [(0, 1)]], (0, 0, 1), [((9, 21), False)]),
        ([[(9, 10)], [(0, 1)], []], [[], [], []], (1, 0, 0), [((9, 11), True)]),
        ([[(9, 10)], [(0, 1)], []], [[], [(0.5, 1)], []], (1, 1, 0), []),
        ([[(8, 9)], [], []], [[(8, 10)], [(0, 1)], []], (1, 1, 0), []),
        ([[], [(0.5, 1)], []], [[(9, 10)], [(0, 1)], []], (1, 1, 0), []),
        ([[], [], []], [[(9, 10)], [], [(0, 1)]], (0, 0, 2), [((9, 10), False), ((0, 1), False)]),
    ],
)
def test_what_runs_across_a_cut_counts_once(labels, episodes, counts, wrong, tmp_path):
    videos = [LabelledVideo(tmp_path, "A", "dev", spans) for spans in labels]
    first, *rest = tallies(videos, [[Event(*s) for s in own] for own in episodes], [10] * 3)
    total = sum(rest, first)
    assert (total.closures, total.found, total.false_alerts) == counts
    assert list(total.disagreements) == [Disagreement(*each) for each in wrong]


def test_every_sheet_of_labels_is_read(tmp_path):
    workbook = openpyxl.Workbook()
    for name in ("a.mp4", "b.mp4"):
        sheet = workbook.create_sheet()
        sheet.append(["video", "start_s", "end_s", "label"])
        sheet.append([name, 1, 2, "closure"])
    workbook.save(tmp_path / "labels.xlsx")
    assert [v.path.name for v in read_labels(tmp_path / "labels.xlsx")] == ["a.mp4", "b.mp4"]


def test_elan_labels_may_be_on_a_dependent_tier_or_added_without_a_verdict(tmp_path):
    document = pympi.Eaf()
    document.add_linked_file("a.mp4", mimetype="video/mp4")
    document.add_linguistic_type("link", "Symbolic_Association", timealignable=False)
    document.add_tier("episodes")
    document.add_tier("verdicts", "link", parent="episodes")
    for start_ms in (1000, 3000, 5000):
        document.add_annotation("episodes", start_ms, start_ms + 500, "closure")
    for at_ms, verdict in ((1200, "real"), (3200, "false")):
        document.add_ref_annotation("verdicts", "episodes", at_ms, verdict)
    document.to_file(str(tmp_path / "a.eaf"))
    assert read_labels(tmp_path / "a.eaf")[0].closures == [(1, 1.5), (5, 5.5)]


BORIS = "Subject\tBehavior\tModifier #1\tStart (s)\tStop (s)\tMedia file name\n"


def test_the_events_that_boris_exports_are_labels(tmp_path):
    (tmp_path / "events.tsv").write_text(
        BORIS + "Aiko\tClosure\t\t6.5\t68.25\tC:\\study\\a.mp4\n"
        "Aiko\tclosure\tfalse\t69\t69.5\tC:\\study\\a.mp4\n"
        "Aiko\tunobserved\tno face\t70\t71\tC:/study/a.mp4\n"
        "No focal subject\tyawn\t\t3\t3\t/home/b.mp4\n"
    )
    assert read_labels(tmp_path / "events.tsv") == [
        LabelledVideo(tmp_path / "a.mp4", "Aiko", "train", [(6.5, 68.25)], [(70, 71)]),
        LabelledVideo(tmp_path / "b.mp4", "b.mp4", "train"),
    ]
    (tmp_path / "events.tsv").write_text(BORIS + "Aiko\tSqueeze\t\t1\t2\ta.mp4\n")
    with pytest.raises(EyesignError, match=r"no behaviour called closure.*only squeeze"):
        read_labels(tmp_path / "events.tsv")


def test_exponents_and_both_spellings_of_an_accent_are_read(tmp_path):
    composed, parted = "\xe9", "e\u0301"
    (folder := tmp_path / parted).mkdir()
    (folder / f"{composed}.mp4").touch()
    rows = [
        f"{composed}/{composed}.mp4,Ren{parted},{composed},1.05E+00,2e0,closure",
        f'{parted}/{parted}.mp4,Ren{composed},{parted},"3,5E+00",4,ｃｌｏｓｕｒｅ',
    ]
    (tmp_path / "labels.csv").write_text(HEADER + "\n".join(rows), encoding="utf-8")
    [video] = read_labels(tmp_path / "labels.csv", parted)
    assert video.path.is_file() and video.person == f"Ren{composed}"
    assert video.closures == [(1.05, 2), (3.5, 4)]


@pytest.mark.parametrize("text", ["1,075.5", "1.075,5", "1\xa0075,5", "1.0755E+03"])
def test_a_time_may_have_a_mark_between_its_thousands(text):
    assert seconds(text) == 1075.5


def workbook_with(path, cell=None, rows=b""):
    workbook = openpyxl.Workbook()
    workbook.active.append(HEADER.strip().split(","))
    if cell:
        workbook.active[cell] = 1
    workbook.save(packed := io.BytesIO())
    with zipfile.ZipFile(packed) as old, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"</sheetData>", rows + b"</sheetData>"))


@pytest.mark.parametrize(
    ("name", "part", "times", "message"),
    [
        ("a.eaf", "<a>", 1_000_001, "1,000,000 tags"),
        ("a.eaf", '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', 1, "entities"),
        ("a.json", "{},", 200_001, "200,000 rows"),
        ("a.vtt", "\n", 200_001, "200,000 rows"),
    ],
)
def test_other_files_past_a_limit_are_refused_unparsed(name, part, times, message, tmp_path):
    (tmp_path / name).write_text(part * times)
    with pytest.raises(EyesignError, match=message):
        read_labels(tmp_path / name)


def test_a_far_column_is_refused_before_the_workbook_is_parsed(tmp_path, monkeypatch):
    workbook_with(tmp_path / "labels", "IW2")
    monkeypatch.delattr("openpyxl.load_workbook")
    with pytest.raises(EyesignError, match="256 columns"):
        read_labels(tmp_path / "labels")


def test_columns_that_nothing_reads_are_not_kept(tmp_path):
    header = HEADER.strip() + "".join(f",c{n}" for n in range(250))
    (tmp_path / "a.csv").write_text(header + "\na.mp4,,,,,none")
    rows = read_table(tmp_path / "a.csv", [["video", "label"]], ["split"])
    assert rows == [(2, {"video": "a.mp4", "split": "", "label": "none"})]


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda path: workbook_with(path, "XFD1048576"), "200,000 rows"),
        (lambda path: workbook_with(path, "XFD2"), "256 columns"),
        (lambda path: workbook_with(path, rows=b"<row/>" * 200_001), "200,000 rows"),
        (lambda path: workbook_with(path, rows=b"<row>%s</row>" % (b"<c/>" * 10**6)), "columns"),
        (lambda path: workbook_with(path, rows=b"<x:row/>" * 200_001), "200,000 rows"),
        (lambda path: workbook_with(path, rows=(b"<row/>" + b"<c/>" * 251) * 24_000), "cells"),
        (lambda path: workbook_with(path, rows=b"<a/>" * 1_000_001), "1,000,000 tags"),
        (lambda path: workbook_with(path, rows=b"<t>%s</t>" % (b"a" * 10**6)), "characters"),
        (lambda path: path.write_bytes(b"\n" * 19_000_000), "200,000 rows"),
        (lambda path: path.write_bytes(b"," * 19_000_000), "100,000 characters"),
        (lambda path: path.write_text(HEADER + "a," * 300), "256 columns"),
    ],
)
def test_a_file_past_a_limit_is_refused_in_little_memory(write, message, tmp_path):
    write(tmp_path / "labels")
    tracemalloc.start()
    try:
        with pytest.raises(EyesignError, match=message):
            read_labels(tmp_path / "labels")
        assert tracemalloc.get_traced_memory()[1] < 30e6
    finally:
        tracemalloc.stop()


def test_elans_offset_is_the_videos_and_not_that_of_a_sound_file_before_it(tmp_path):
    (path := tmp_path / "a.eaf").write_text(
        """<ANNOTATION_DOCUMENT><HEADER>
        <MEDIA_DESCRIPTOR MEDIA_URL="file:///x/a.wav" MIME_TYPE="audio/x-wav" TIME_ORIGIN="9000"/>
        <MEDIA_DESCRIPTOR MEDIA_URL="file:///x/a.mp4" MIME_TYPE="video/mp4" TIME_ORIGIN="2500"/>
        </HEADER><TIME_ORDER><TIME_SLOT TIME_SLOT_ID="a" TIME_VALUE="1000"/>
        <TIME_SLOT TIME_SLOT_ID="b" TIME_VALUE="2000"/></TIME_ORDER><TIER TIER_ID="eyes">
        <ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="1" TIME_SLOT_REF1="a" TIME_SLOT_REF2="b">
        <ANNOTATION_VALUE>closure</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION>
        </TIER></ANNOTATION_DOCUMENT>"""
    )
    [video] = read_labels(path)
    assert (video.path.name, video.closures) == ("a.mp4", [(3.5, 4.5)])
