"""Reads a PDF back, as words and as a black-and-white printer would show it."""

import unicodedata

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage, QPainter
from PySide6.QtPdf import QPdfDocument


def pages(path):
    document = _open(path)
    texts = (document.getAllText(n).text() for n in range(document.pageCount()))
    return [" ".join(unicodedata.normalize("NFKC", text).split()) for text in texts]


def grey(path, page=0, width=600):
    size = QSize(width, round(width * 2**0.5))
    image = QImage(size, QImage.Format.Format_RGB32)
    image.fill("white")
    with QPainter(image) as painter:
        painter.drawImage(0, 0, _open(path).render(page, size))
    image = image.convertToFormat(QImage.Format.Format_Grayscale8)
    return np.array(image.constBits()).reshape(size.height(), -1)[:, :width]


def _open(path):
    document = QPdfDocument()
    assert document.load(str(path)) == QPdfDocument.Error.None_
    return document
