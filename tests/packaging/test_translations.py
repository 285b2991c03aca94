import runpy
from pathlib import Path
from string import Formatter

from eyesign.app import qt

TRANSLATE = Path(__file__).parents[2] / "packaging/translate.py"


def fields(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


def test_every_text_has_a_compiled_japanese_translation_with_the_same_fields(qapp):
    script = runpy.run_path(TRANSLATE)
    written = script["translations"](qt.RESOURCES / "eyesign_ja.ts")
    assert sorted(written) == script["texts"](), "run packaging/translate.py"
    try:
        qt.set_language("ja")
        assert {text: qt.tr(text) for text in written} == written
    finally:
        qt.set_language("en")
    assert [text for text in written if fields(text) != fields(written[text])] == []
    assert qt.tr("Watching") == "Watching"
