"""The few sentences at the top of the page."""

from PySide6.QtWidgets import QWidget

from eyesign.app.window.common.layout import column
from eyesign.app.window.common.widgets import label


class Sentences(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._lines = [label(wrap=True) for _ in range(3)]
        self.setLayout(column(*self._lines, None, spacing=5))

    def text(self) -> str:
        return "\n".join(line.text() for line in self._lines).strip()

    def say(self, texts: list[str], warn: bool = False) -> None:
        """With `warn`, the first line stands out."""
        # Between two nights it keeps its room, so that the page does not jump.
        self.setMinimumHeight(self.height() if self.text() and not texts else 0)
        for index, (line, text) in enumerate(zip(self._lines, [*texts, "", "", ""], strict=False)):
            line.setStyleSheet(
                f"font-size: 11pt; font-weight: {600 if warn and not index else 400}"
            )
            line.setText(text)
            line.setVisible(bool(text))
