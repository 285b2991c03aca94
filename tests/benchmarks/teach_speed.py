"""Times `teach --dry-run` on 20 clips that no journal has seen, start-up included."""

import csv
from pathlib import Path

from care_videos import arguments
from speed import row

from support.running import read_csv

CLIPS = 20


def labels_of(options):
    """Write the labels of the `dev` clips that show a squeeze, and of others up to the number."""
    folder = options.data.absolute() / "clips"
    rows = [each for each in read_csv(folder / "labels.csv") if each["split"] == "dev"]
    squeezes_first = sorted(rows, key=lambda each: (each["label"] != "closure", each["video"]))
    videos = list(dict.fromkeys(each["video"] for each in squeezes_first))[:CLIPS]
    options.cache.mkdir(parents=True, exist_ok=True)
    with (path := options.cache.absolute() / "teach.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, ["video", "start_s", "end_s", "label"], extrasaction="ignore")
        writer.writeheader()
        writer.writerows(r | {"video": folder / r["video"]} for r in rows if r["video"] in videos)
    return path


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--against", type=Path, help="another checkout")
    chosen = parser.parse_args()
    command = ("teach", labels_of(chosen), "--person", "Aiko", "--dry-run")
    row(chosen, f"teach --dry-run, {CLIPS} clips", *command)
