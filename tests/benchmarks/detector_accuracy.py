"""The model card's results: the network and the rule on the `dev` splits."""

import time

import numpy as np
from dev_footage import RATE_HZ, DevFootage, arguments, episodes_in, judged
from scipy.stats import binomtest

from eyesign.core.config import GateKind, TrackerKind
from eyesign.core.detection.episodes import MIN_EPISODE_S
from eyesign.core.labels.evaluation import Tally, tally
from eyesign.core.types import TrackedFace
from eyesign.models.detectors.network import NetworkDetector
from eyesign.models.detectors.rule import RuleDetector


def share(count, total):
    low, high = binomtest(count, total).proportion_ci(method="wilson")
    return f"{count} of {total}, {count / total:.1%} (95% interval {low:.1%} to {high:.1%})"


def report_clips(name, detector, clips, threshold=None):
    people, delays, gates = {}, [], {True: [], False: []}
    for clip in clips:
        steps, events = judged(detector, clip, threshold)
        video = clip.video
        people[video.person] = people.get(video.person, Tally()) + tally(
            video, events, clip.duration_s
        )
        for start, end in video.closures:
            starts = [e.start_s for e in episodes_in(events) if e.start_s < end and e.end_s > start]
            # The alert comes on the step that makes the episode long enough.
            delays += [
                s + (np.ceil(MIN_EPISODE_S * RATE_HZ) - 1) / RATE_HZ - start for s in starts[:1]
            ]
        for step in (step for step in steps if step.prediction):
            if not any(start <= step.time_s <= end for start, end in video.unsure):
                gates[any(a <= step.time_s <= b for a, b in video.closures)].append(
                    step.prediction.gate
                )
    tallies = list(people.values())
    whole = sum(tallies, Tally())
    draws = np.random.default_rng(0).integers(len(tallies), size=(300, len(tallies)))
    f1s = [sum((tallies[index] for index in draw), Tally()).f1 or 0 for draw in draws]
    print(
        f"  {name}: found {whole.found} of {whole.closures}, {whole.false_alerts} false alerts, "
        f"F1 {whole.f1:.2f} (95% over people {np.percentile(f1s, 2.5):.2f} to "
        f"{np.percentile(f1s, 97.5):.2f}), median delay {np.median(delays):.2f} s, gate open on "
        f"{np.mean(gates[True]):.1%} of squeeze steps and {np.mean(gates[False]):.0%} of others, "
        f"unobserved {whole.unobserved_s / whole.duration_s:.0%}"
    )


def report_photos(name, detector, photos, threshold=None):
    runs = [judged(detector, photo, threshold) for photo in photos]
    seen = [steps for steps, _ in runs if steps[-1].prediction]
    alerting = sum(bool(episodes_in(events)) for _, events in runs)
    print(
        f"  {name}: {share(alerting, len(runs))} alert; "
        f"face seen in {len(seen)}, gate open in {sum(steps[-1].prediction.gate for steps in seen)}"
    )


def report_sleep(detector, minutes, threshold=None):
    alerts = sleepers = observed = 0
    for minute in minutes:
        steps, events = judged(detector, minute, threshold)
        alerts += len(episodes_in(events))
        sleepers += bool(episodes_in(events))
        observed += sum(step.prediction is not None for step in steps)
    print(
        f"  sleep: {alerts} alerts from {sleepers} faces in {observed / RATE_HZ / 60:.0f} min seen"
    )


def report_speed(folder, clips):
    tracked_faces = [
        o.seen for clip in clips for o in clip.samples if isinstance(o.seen, TrackedFace)
    ][:2000]
    for gate in (GateKind.ADAPTIVE, GateKind.OFF):
        detector, start = NetworkDetector(folder, gate), time.thread_time()
        for tracked in tracked_faces:
            detector.step(tracked.crop, tracked.face.blendshapes)
        print(
            f"gate {gate}: {(time.thread_time() - start) / len(tracked_faces) * 1000:.2f} ms a step"
        )


def main():
    parser = arguments(__doc__)
    parser.add_argument("--tracker", type=TrackerKind, default=TrackerKind.MEDIAPIPE)
    options = parser.parse_args()
    footage = DevFootage(options, options.tracker)
    network = NetworkDetector(options.model)
    runs = [(network, threshold) for threshold in (0.5, 0.3, 0.7)]
    complete = options.tracker is TrackerKind.MEDIAPIPE
    for detector, threshold in [*runs, (RuleDetector(), 0.3)] if complete else runs[:1]:
        print(f"{detector.identity} at {threshold}", flush=True)
        report_clips("clips", detector, footage.clips(), threshold)
        report_photos("squeeze photos", detector, footage.photos("squeeze"), threshold)
        report_photos("relaxed photos", detector, footage.photos("closed"), threshold)
        if complete:
            report_sleep(detector, footage.sleep(), threshold)
            report_clips("dim clips", detector, footage.dim_clips(), threshold)
            report_clips("small clips at 10 fps", detector, footage.small_clips(), threshold)
    report_speed(options.model, footage.clips())


if __name__ == "__main__":
    main()
