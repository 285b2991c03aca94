import cv2
import numpy as np
import pytest

from eyesign.core.face.geometry import mapped
from eyesign.models.landmarks.bank import shipped_bank
from eyesign.models.landmarks.features import REGIONS, Hog, intersection, lbp, registered
from eyesign.models.landmarks.shapes import CANVAS

MIDDLE = np.array([[80, 80]], np.float32)


@pytest.mark.parametrize(("degrees", "direction"), [(0, 0), (80, 2), (200, 5)])
def test_hog_has_81_values_and_peaks_in_the_direction_of_the_gradient(degrees, direction):
    ys, xs = np.mgrid[:CANVAS, :CANVAS] - 80
    ramp = 128 + 4 * (xs * np.cos(np.radians(degrees)) + ys * np.sin(np.radians(degrees)))
    values, _ = Hog(ramp.clip(0, 255).astype(np.uint8), 16).at(MIDDLE)
    assert values.shape == (1, 81)
    assert (values.reshape(9, 9).argmax(axis=1) == direction).all()


def test_hog_hardly_changes_in_dim_light():
    bank = shipped_bank()
    canvas, eyes = bank.canvas(0), bank.shapes[0, 36:48]
    bright, dim = (Hog(picture, 16).at(eyes)[0] for picture in (canvas, canvas // 4))
    assert np.linalg.norm(bright - dim, axis=1).max() < 0.15


@pytest.mark.parametrize("patch", [14, 24, 40])
def test_hog_of_a_box_equals_that_of_the_whole_canvas(patch):
    canvas, places = shipped_bank().canvas(0), shipped_bank().shapes[0] + np.float32([-25, 9])
    boxed, whole = (Hog(canvas, patch, *box).at(places)[0] for box in ([places], []))
    np.testing.assert_allclose(boxed, whole, atol=1e-4)


def test_hog_says_where_it_looked_when_asked_beyond_the_canvas():
    _, places = Hog(shipped_bank().canvas(0), 24).at(np.array([[-50, 400], [70.2, 90]], np.float32))
    assert ((places >= 0) & (places < CANVAS)).all()
    np.testing.assert_allclose(places[1], (70.2, 90), atol=0.75)


@pytest.mark.parametrize("region", range(len(REGIONS)))
def test_a_face_is_most_like_itself_even_when_shifted_and_dimmed(region):
    bank = shipped_bank()
    histogram = lbp(bank.canvas(300) // 2, bank.shapes[300] + 0.5, region)
    alike = intersection(bank.histograms[region], histogram)
    assert alike.argmax() == 300
    shared = np.minimum(bank.histograms[region][7], histogram).sum()
    assert alike[7] == pytest.approx(shared / histogram.sum())


@pytest.mark.parametrize("scale", [0.6, 1.5, 5])
def test_registering_puts_a_spot_where_the_map_says(scale):
    to_image = cv2.getRotationMatrix2D((0, 0), -20, scale).astype(np.float32)
    to_image[:, 2] = (300, -20)
    x, y = mapped(np.array([[70, 100]], np.float32), to_image)[0]
    ys, xs = np.mgrid[:900, :900]
    spot = 255 * np.exp(-((xs - x) ** 2 + (ys - y) ** 2) / (20 * scale**2))
    moments = cv2.moments(registered(np.dstack([spot.astype(np.uint8)] * 3), to_image))
    centre = moments["m10"] / moments["m00"], moments["m01"] / moments["m00"]
    assert centre == pytest.approx((70, 100), abs=0.1)
