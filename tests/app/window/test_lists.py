from eyesign.app.present import colours
from eyesign.app.window.common import theme
from eyesign.app.window.common.widgets import listing


def test_a_line_of_japanese_does_not_hide_the_line_under_it(qtbot, qapp):
    qapp.setStyle("Fusion")
    theme.apply(colours.DAY)

    def drawn(text):
        rows = listing("Notes")
        qtbot.addWidget(rows)
        rows.addItem(text)
        return rows.grab().toImage()

    assert drawn("吸引\n03:10 · Aiko") != drawn("吸引\n04:25 · Ben")
