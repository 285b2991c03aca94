from datetime import datetime
from itertools import pairwise

import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter, qGray

from eyesign.app.present import charts, history_words
from eyesign.app.present.colours import DAY, NIGHT
from eyesign.app.present.paper import INK
from eyesign.core.requests import Selection
from support import logs


class Listener(QPainter):
    def drawText(self, *arguments):
        self.said.append(arguments[-1])
        super().drawText(*arguments)


def words_of(chart, history):
    image = QImage(700, 300, QImage.Format.Format_RGB32)
    with Listener(image) as painter:
        painter.said = []
        chart(painter, QRectF(image.rect()), history, DAY)
        return painter.said


def test_no_chart_gives_a_short_video_a_rate(journal, qapp):
    logs.record(journal, datetime(2026, 3, 1, 22).timestamp(), 12, [(6, 8)])
    history = logs.history(journal, Selection())
    assert history_words.headlines(history)[1][1:] == ("–", "1 in all, with the unsure ones")
    assert "(1)" in words_of(charts.daily_rates, history)
    assert not any("an hour" in each for each in words_of(charts.heat_map, history))

    logs.record(journal, datetime(2026, 3, 3, 22).timestamp(), 3600, [(6, 8), (60, 62)])
    history = logs.history(journal, Selection())
    assert {"(1)", "–", "2.0"} <= set(words_of(charts.daily_rates, history))
    assert "2.0 an hour" in words_of(charts.heat_map, history)


@pytest.mark.parametrize("colours", [DAY, NIGHT, INK])
def test_more_episodes_stand_out_more_even_in_grey(colours):
    shades = [QColor(colours.page), *(charts.heat(share, colours) for share in (0, 0.05, 0.5, 1))]
    away = [abs(qGray(shade.rgb()) - qGray(QColor(colours.card).rgb())) for shade in shades]
    assert all(more > less + 15 for less, more in pairwise(away))
