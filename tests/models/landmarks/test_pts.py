import numpy as np
import pytest

from eyesign.core.errors import EyesignError
from eyesign.models.landmarks.pts import read_pts, write_pts


def test_files_count_from_one_and_read_back(tmp_path):
    path, points = tmp_path / "é.pts", np.arange(136, dtype=np.float32).reshape(68, 2)
    write_pts(path, points)
    assert path.read_text().splitlines()[:4] == ["version: 1", "n_points: 68", "{", "1.000 2.000"]
    np.testing.assert_array_equal(read_pts(path), points)


@pytest.mark.parametrize(
    "body", ["", "1 2\n" * 67, "1 x\n" * 68, "nan 1\n" * 68, "5 5\n" * 68], ids=range(5)
)
def test_anything_but_the_68_points_of_a_face_is_refused(tmp_path, body):
    path = tmp_path / "bad.pts"
    path.write_text(f"version: 1\n{{\n{body}}}\n")
    with pytest.raises(EyesignError, match=r"bad\.pts"):
        read_pts(path)
