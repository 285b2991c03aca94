import pytest

from eyesign.core import settings
from eyesign.core.settings import Settings, SourceConfig
from eyesign.core.types import Area, Target


@pytest.mark.posix
def test_settings_come_back_and_are_private():
    source = SourceConfig(
        "rtsp://a:b@cot", "rtsp://cot", "愛子", Target(Area(0, 0, 0.5, 1), (0.2, 0.3))
    )
    saved = Settings([source], [source.address], face_grace_s=5, notify_urls=["json://x"])
    settings.save(saved)
    assert settings.load() == (saved, None)
    assert settings.settings_path().stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"{",
        b"[]",
        b"\xff\x00\xfe",
        b'{"night": 3}',
        b'{"face_grace_s": -1}',
        b'{"version": 99}',
        b'{"channels": [{}]}',
    ],
)
def test_damaged_settings_are_set_aside_and_reported(content, home):
    settings.settings_path().write_bytes(content)
    loaded, notice = settings.load()
    [kept] = home.glob("settings.json.damaged-*")
    assert loaded == Settings() and str(kept) in notice
    assert kept.read_bytes() == content


def test_a_misspelt_setting_is_named_and_the_rest_apply():
    settings.settings_path().write_text('{"notify_url": [], "clips": true}')
    loaded, notice = settings.load()
    assert loaded.clips and notice.endswith("ignored: notify_url")
