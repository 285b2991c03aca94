"""Find more like this: `python tests/benchmarks/similar_moments.py DATA CACHE [--speed]`.

Each instance in `repeated_actions.csv` is in turn the one example, and all that person's clips are
searched. Moments labelled `unsure` are passed over. `--speed` times an hour of 720p video instead:
two analysed minutes, repeated with their index.
"""

import csv
import os
import statistics
import time
from collections import defaultdict
from dataclasses import astuple, replace
from functools import partial
from pathlib import Path

from care_videos import LENGTH_S, arguments, care_video

from eyesign.app.services.pipelines import pipeline_for
from eyesign.app.services.similar import Search
from eyesign.core.analysis import analysis
from eyesign.core.config import PipelineConfig
from eyesign.core.journal import events, looks, people, recordings
from eyesign.core.journal.database import Journal
from eyesign.core.records import ReviewedEvent
from eyesign.core.requests import Job
from eyesign.core.teaching import eye_loops
from eyesign.core.types import Event
from eyesign.core.video.fingerprint import fingerprint

PAGE, LAPS = 10, 30
load = partial(pipeline_for, PipelineConfig())


def analysed(journal, path, name):
    people.named(journal, name)
    return analysis.analyse(Job(path, name), journal, load, lambda *_: None)


def rows_of(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def touched(candidate, rows):
    return [
        row
        for row in rows
        if row["video"] == candidate.recording.name
        and float(row["start_s"]) < candidate.end_s
        and candidate.start_s < float(row["end_s"])
    ]


def answered(search, others, unsure):
    """Answer a page of the most alike, one by one. Gives the instances under each."""
    passed, hits = [], []
    while len(hits) < PAGE and (best := search.pick(passed, unsure=False)):
        if touched(best, unsure) and not touched(best, others):
            passed.append(best)
        else:
            hits.append(touched(best, others))
            search.answer(best, bool(hits[-1]))
    while search.answers:
        search.undo()
    return hits


def accuracy(journal, data):
    person_of = {row["video"]: row["person"] for row in rows_of(data / "clips/labels.csv")}
    actions = defaultdict(list)
    for row in rows_of(Path(__file__).with_name("repeated_actions.csv")):
        if row["action"]:
            actions[person_of[row["video"]], row["action"]].append(row)
    totals = defaultdict(list)
    for (name, action), rows in actions.items():
        if sum(row["label"] == "sign" for row in rows) < 2:
            continue
        clips = [video for video, person in person_of.items() if person == name]
        made = {video: analysed(journal, data / "clips" / video, name) for video in clips}
        signs, pipeline = [row for row in rows if row["label"] == "sign"], load(name)
        unsure, scores = [row for row in rows if row["label"] == "unsure"], defaultdict(list)
        for row in signs:
            span = (float(row["start_s"]), float(row["end_s"]))
            example = ReviewedEvent(*span, recording_id=made[row["video"]].id)
            others = [other for other in signs if other is not row]
            hits = answered(Search(journal, pipeline, [example]), others, unsure)
            found = {id(each) for hit in hits for each in hit}
            scores["first is right"].append(bool(hits and hits[0]))
            scores[f"found within {PAGE} answers"].append(len(found) / len(others))
            share = sum(float(o["end_s"]) - float(o["start_s"]) for o in others)
            scores["share of the time"].append(share / sum(r.covered_s for r in made.values()))
        print(name, action, len(signs), *(f"{statistics.mean(v):.0%}" for v in scores.values()))
        totals["people"].append(name)
        for key, values in scores.items():
            totals[key] += values
    names, searches = totals.pop("people"), len(totals["first is right"])
    print(f"{len(names)} actions of {len(set(names))} people, {searches} searches")
    for key, values in totals.items():
        print(f"  {key}: {statistics.mean(values):.0%}")


def timed(label, work):
    wall, cpu = time.perf_counter(), time.process_time()
    result = work()
    print(f"{label}: {time.perf_counter() - wall:.3f} s, CPU {time.process_time() - cpu:.3f} s")
    return result


def speed(journal, options):
    video = care_video(options, "awake")
    short = analysed(journal, video, "Two minutes")
    seen, episodes = looks.of(journal, short.id), events.detected(journal, short)
    path, length_s = care_video(options, "awake", LAPS * LENGTH_S), LAPS * LENGTH_S
    hour = replace(short, id=fingerprint(path), person="Hour", path=str(path), covered_s=length_s)
    journal.run("DELETE FROM recordings WHERE person = 'Hour'")
    recordings.save(journal, hour)

    @journal.transaction()
    def index():
        for lap_s in range(0, length_s, LENGTH_S):
            # Analysis writes about every ten seconds of video.
            for from_s in range(0, LENGTH_S, 10):
                part = seen.between(from_s, from_s + 10)
                looks.add(journal, hour.id, replace(part, times=part.times + lap_s))
            for each in episodes:
                moved = replace(each, start_s=each.start_s + lap_s, end_s=each.end_s + lap_s)
                events.save(journal, hour.id, Event(*astuple(moved)[:4]))

    timed("Writing an hour's index", index)
    size = journal.run("SELECT sum(length(rows)) FROM looks WHERE recording = ?", hour.id)[0][0]
    print(f"{LAPS * len(seen)} looks in {size / 1e6:.2f} MB")
    example = next(each for each in events.reviewed(journal, hour) if not each.reason)
    for _ in range(3):
        search = timed(
            "Search, with loading the model", lambda: Search(journal, load("Hour"), [example])
        )
    best = search.ranked[:PAGE]
    loop = lambda each: eye_loops.loop_of(journal, hour, each.start_s, each.end_s)  # noqa: E731
    assert timed("The first loop of pictures", lambda: loop(best[0])).pictures
    timed(f"The other {PAGE - 1}", lambda: list(map(loop, best[1:])))
    timed(f"An answer, ranking {len(search.ranked)}", lambda: search.answer(best[0], True))


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--speed", action="store_true")
    given = parser.parse_args()
    os.environ["EYESIGN_HOME"] = str(given.cache / "similar-home")
    with Journal() as opened:
        speed(opened, given) if given.speed else accuracy(opened, given.data)
