"""LFPW's photos with their true landmarks."""

from eyesign.models.landmarks.pts import read_picture, read_pts
from eyesign.models.landmarks.shapes import PAPER_49, point_errors


def lfpw_paths(data, count, split="testset"):
    return sorted((data / "landmarks" / "lfpw" / split).glob("*.jpg"))[:count]


def photo_and_points(path):
    return read_picture(path), read_pts(path.with_suffix(".pts"))


def inner_error(points, true):
    return point_errors(points, true)[PAPER_49].mean()
