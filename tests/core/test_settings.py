import json
import random

import pytest

from eyesign.core import settings
from eyesign.core.errors import EyesignError
from eyesign.core.settings import Camera, Settings
from eyesign.core.types import Area, Target


@pytest.mark.posix
def test_settings_come_back_and_are_private():
    source = Camera("rtsp://a:b@cot", "rtsp://cot", "愛子", Target(Area(0, 0, 0.5, 1), (0.2, 0.3)))
    saved = Settings([source], [source.address], face_grace_s=5, notify_urls=["json://x"])
    settings.save(saved)
    assert settings.load() == (saved, None)
    assert settings.settings_path().stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("content", "flaw", "grace_s"),
    [
        (b"", "line 1", 60),
        (b"{\n\n", "line 3", 60),
        (b"[]", "line 1", 60),
        (b'{\n"language": "\xff"}', "line 2", 60),
        (b'{"face_grace_s": 5,\n}', "line ", 5),
        (b'{"heartbeat_url": "http://a/#,}",\n// Aiko\n"face_grace_s": 5}', "line 2", 5),
        (b'{"version": 99, "face_grace_s": 5}', "newer", 5),
    ],
)
def test_a_file_that_cannot_be_parsed_is_reported_until_it_is_mended(content, flaw, grace_s):
    settings.settings_path().write_bytes(content)
    for _ in range(2):
        loaded, notice = settings.load()
        assert flaw in notice and loaded.face_grace_s == grace_s
        with pytest.raises(EyesignError, match="Mend the file"):
            settings.save(loaded)
    assert settings.replace_unreadable(loaded).read_bytes() == content
    assert settings.load() == (loaded, None)


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("face_grace_s", "120"),
        ("face_grace_s", 1.5),
        ("face_grace_s", -1),
        ("face_grace_s", True),
        ("night", 3),
        ("clip_days", None),
        ("channels", [{}, 7]),
        ("notify_urls", ["json://x", 5]),
    ],
)
def test_a_wrong_value_costs_only_itself_and_is_named_at_every_start(key, value):
    good = {"clips": True, "camera_grace_s": 120.0, "notify_urls": ["json://x"]}
    settings.settings_path().write_text(json.dumps(good | {key: value}))
    for _ in range(2):
        loaded, notice = settings.load()
        assert loaded == Settings(clips=True, camera_grace_s=120, notify_urls=["json://x"])
        assert key in notice and loaded.may_prune == (key != "clip_days")
        settings.save(loaded)


def test_a_wrong_value_is_mended_by_choosing_another():
    settings.settings_path().write_text('{"face_grace_s": "120"}')
    loaded = settings.load()[0]
    loaded.face_grace_s = 90
    settings.save(loaded)
    assert settings.load() == (Settings(face_grace_s=90), None)


def test_a_wrong_value_is_mended_by_choosing_its_stand_in():
    settings.settings_path().write_text('{"clips": true, "clip_days": "30"}')
    loaded = settings.load()[0]
    loaded.change(clip_days=30)
    assert loaded.may_prune and settings.load() == (Settings(clips=True), None)


def test_no_garbling_of_the_file_raises():
    settings.save(Settings([Camera("rtsp://cot", "Cot", "Aiko")], ["rtsp://cot"]))
    whole, chance = settings.settings_path().read_bytes(), random.Random(0)
    for _ in range(400):
        at, junk = chance.randrange(len(whole)), chance.choice(b'",{ } [ ] 9 / \xff e999'.split())
        settings.settings_path().write_bytes(whole[:at] + junk + whole[at + chance.randrange(4) :])
        loaded, notice = settings.load()
        assert notice or not (loaded.unreadable or loaded.ignored)


def test_a_misspelt_setting_is_named_and_the_rest_apply():
    settings.settings_path().write_text('{"notify_url": [], "clips": true}')
    loaded, notice = settings.load()
    assert loaded.clips and notice.endswith("ignored: notify_url")
