"""What does a lesson do for real people who repeat an action of the eyes or brows?

`repeated_actions.csv` is model-labelled, from contact sheets. A `sign` is an action that the
detector mostly ignores, a `false` one is an alert that is taken as unwanted, `unsure` is not scored
for that action, and `relaxed` is a blink or eyes that are gently shut.
"""

import csv
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from unittest.mock import patch

import msgspec
import numpy as np
from dev_footage import CLIPS, arguments
from kept import tracked

from eyesign.core.config import PipelineConfig
from eyesign.core.face import quality
from eyesign.core.video.reader import VideoReader
from eyesign.models.detectors import network, teaching
from eyesign.models.detectors.folder import Model
from eyesign.models.loading import load_pipeline
from support.lessons import Clip, episodes, touches

# A stranger's closure stands in for sleep, which none of these people was filmed in.
STRANGERS = ("long_closure", "man_relaxed", "child_eyes_shut")
# People who talk, blink or move their mouths, with no repeated action of the eyes.
PLAIN = (
    "woman_mouth_movements.mp4",
    "woman_talking_same_as_squeeze.mp4",
    "man_talking.mp4",
    "man_mouth_smile.mp4",
    "man_narrow_eyes_talking.mp4",
    "man_closeup_blinks.mp4",
    "woman_still_blinks.mp4",
    "woman_blinks_watermark.mp4",
)


@dataclass(frozen=True)
class Mark:
    video: str
    action: str
    span: tuple
    label: str


def rows_of(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def mark_of(row):
    span = float(row["start_s"]), float(row["end_s"])
    return Mark(row["video"], row.get("action", ""), span, row["label"])


def spans(marks, video):
    return [mark.span for mark in marks if mark.video == video]


def remembered(function, key_of=lambda _, *arrays: tuple(each.tobytes() for each in arrays)):
    known = {}

    def run(*given):
        if (key := hash(key_of(*given))) not in known:
            known[key] = function(*given)
        return known[key]

    return run


def remember_the_networks():
    """Clips are scored under hundreds of lessons, and none changes the networks' inputs."""
    model = Model()
    Model.encode, Model.logit = remembered(Model.encode), remembered(Model.logit)
    network.Model = lambda _: model
    quality._headroom = remembered(quality._headroom, lambda face: face.crop.tobytes())


class Footage:
    def __init__(self, options):
        # Lessons are learned and run with a mesh that is fitted at every change.
        self.pipeline = replace(load_pipeline(PipelineConfig()), needs_blendshapes=True)
        self._cache = options.cache
        self.marks = [*map(mark_of, rows_of(Path(__file__).with_name("repeated_actions.csv")))]
        self.about, self._paths, self.clip = {}, {}, cache(self._clip)
        for folder in (options.data / name for name in CLIPS):
            for row in rows_of(folder / "labels.csv"):
                self.about[row["video"]], self._paths[row["video"]] = row, folder / row["video"]
                self.marks += [mark_of(row)] if row["label"] == "closure" else []

    def _clip(self, video):
        with VideoReader(self._paths[video]) as reader:
            return Clip(tracked(self._cache, video, self.pipeline, reader.frames))

    def videos(self, person):
        return [video for video, row in self.about.items() if row["person"] == person]

    def labelled(self, label):
        return [mark for mark in self.marks if mark.label == label]

    def repeated(self, label):
        found = defaultdict(list)
        for mark in self.labelled(label):
            found[self.about[mark.video]["person"], mark.action].append(mark)
        return found

    def teach(self, videos, marks, hidden=()):
        """The rest of these videos is unmarked time, but for what is `hidden`."""
        examples = [self.clip(m.video).example(m.span, m.label != "false") for m in marks]
        away = [(self.clip(video), spans([*marks, *hidden], video)) for video in videos]
        calm = np.concatenate([clip.calm(marked) for clip, marked in away])
        unmarked = np.concatenate([clip.unmarked(marked) for clip, marked in away])
        return teaching.teach(examples, calm, None, self.pipeline, unmarked)

    def trial(self, person, taught, held_out, hidden=(), strangers=False):
        """Teach, then count what changes in all of the person's footage."""
        videos = self.videos(person)
        proposal = self.teach(videos, taught, hidden)
        lesson = None if proposal.refusal else proposal.lesson
        counts = Counter({"trials": 1, f"refused: {proposal.refusal}": int(bool(proposal.refusal))})
        meant = [m for m in self.marks if m.action == held_out.action and m.label != "false"]
        for video in videos:
            clip = self.clip(video)
            found = episodes(clip.samples, lesson) if lesson else clip.episodes
            if video == held_out.video:
                counts["alerted before"] += touches(held_out.span, clip.episodes)
                counts["alerts"] += touches(held_out.span, found)
            allowed = spans(meant, video) + clip.episodes
            new = [span for span in found if not touches(span, allowed, 0.15)]
            relaxed = spans(self.labelled("relaxed"), video)
            counts["new false alerts"] += len(new)
            counts["on relaxed closure"] += sum(touches(span, relaxed) for span in new)
            outside = clip.within(found) & ~clip.within(allowed, 0.15)
            counts["other steps that alert"] += int(outside.sum())
            counts["other seconds"] += round((~clip.within(allowed, 0.15)).sum() / 15)
            for span in spans(self.labelled("closure"), video):
                counts["squeezes"] += 1
                counts["squeezes lost"] += touches(span, clip.episodes) > touches(span, found)
        for mark in self.labelled("relaxed") if lesson and strangers else []:
            if mark.video.startswith(STRANGERS):
                start_s, end_s = mark.span
                shut = [s for s in self.clip(mark.video).samples if start_s <= s.time_s < end_s]
                counts["strangers' closures"] += 1
                counts["alerts on them"] += len(episodes(shut, lesson))
        return counts


def others(marks, n, most=5):
    """The instances after the nth, going round."""
    return (marks[n + 1 :] + marks[:n])[:most]


def show(name, counts):
    print(
        f"{name}: " + ", ".join(f"{key} {count}" for key, count in counts.items() if count),
        flush=True,
    )


def leave_one_out(footage, name, cases, trial, each_person=False):
    total = Counter()
    for (person, action), marks in cases.items():
        counts = sum((trial(person, marks, n) for n in range(len(marks))), Counter())
        total += counts
        if each_person:
            show(f"  {person} ({footage.about[marks[0].video]['split']}), {action}", counts)
    people = {
        person: footage.about[marks[0].video]["split"] for (person, _), marks in cases.items()
    }
    show(f"{name}; {len(cases)} actions, people {dict(Counter(people.values()))}", total)


def signs(footage):
    every = footage.repeated("sign")
    enough = {key: marks for key, marks in every.items() if len(marks) > teaching.FEWEST_SIGNS}
    plenty = {key: marks for key, marks in every.items() if len(marks) > 5}

    def taught_from(most, **more):
        return lambda person, marks, n: footage.trial(
            person, others(marks, n, most), marks[n], **more
        )

    def half_unseen(person, marks, n):
        odd = [
            Mark(v, "", (s + 0.5, s + 1.5), "")
            for v in footage.videos(person)
            for s in range(2, 60, 4)
        ]
        return footage.trial(person, others(marks, n), marks[n], [marks[n], *odd])

    def doubts_marked(person, marks, n):
        unsure = [m for m in footage.labelled("unsure") if m.action == marks[n].action]
        return footage.trial(person, others(marks, n), marks[n], unsure)

    def loosely(person, marks, n):
        wide = [replace(m, span=(m.span[0] - 0.5, m.span[1] + 0.5)) for m in others(marks, n)]
        held_out = marks[n]
        # A widened mark must not take in the instance that is scored.
        apart = [m for m in wide if not touches(held_out.span, spans([m], held_out.video))]
        return footage.trial(person, apart, held_out)

    leave_one_out(footage, "Up to five examples", enough, taught_from(5, strangers=True), True)
    leave_one_out(footage, "Doubtful moments marked unsure", enough, doubts_marked, True)
    leave_one_out(footage, "Two examples", enough, taught_from(2))
    leave_one_out(footage, "Half of the unmarked time unseen", enough, half_unseen)
    leave_one_out(footage, "Marks 0.5 s too wide at each end", enough, loosely)
    for most in (2, 3, 5):
        leave_one_out(footage, f"Six or more instances, {most} taught", plenty, taught_from(most))
    twice = {key: marks for key, marks in every.items() if key not in enough}
    leave_one_out(footage, "Only one example", twice, taught_from(1))


def narrowing(footage):
    """A disproved lesson holds nothing back, so it shows what the false verdicts took."""

    def trial(most, called_false):
        def run(person, marks, n):
            real = others(marks, n, most)
            false = [replace(m, label="false") for m in called_false(person, marks, n)]
            lesson = false and footage.teach(footage.videos(person), real + false).lesson
            if not (lesson and lesson.sign):
                return Counter()
            whole, counts = msgspec.structs.replace(lesson, disproved=True), Counter(trials=1)
            found = cache(lambda video, each: episodes(footage.clip(video).samples, each))
            for kind, mark in [("signs", marks[n]), *(("false alerts", m) for m in false)]:
                if touches(mark.span, found(mark.video, whole)):
                    counts[kind] += 1
                    counts[f"{kind} quietened"] += not touches(mark.span, found(mark.video, lesson))
            return counts

        return run

    def theirs(person):
        return [m for m in footage.marks if m.action and footage.about[m.video]["person"] == person]

    def instances(person, marks, n):
        return others(marks, n)[2:]

    def doubts(person, marks, n):
        return [m for m in theirs(person) if (m.action, m.label) == (marks[n].action, "unsure")]

    def actions(person, marks, n):
        return [m for m in theirs(person) if m.action != marks[n].action and m.label != "unsure"]

    cases = {key: marks for key, marks in footage.repeated("sign").items() if len(marks) > 2}
    # Only the lesson from all the examples is wanted, not those that check it.
    with patch.object(teaching, "_FOLDS", 1):
        leave_one_out(
            footage, "Two confirmed, up to three called false", cases, trial(2, instances)
        )
        leave_one_out(footage, "Doubtful instances called false", cases, trial(5, doubts))
        leave_one_out(footage, "Their other actions called false", cases, trial(5, actions))


def false_alerts(footage):
    cases = footage.repeated("false")
    squeezes = defaultdict(list)
    for mark in footage.labelled("closure"):
        if touches(mark.span, footage.clip(mark.video).episodes):
            squeezes[footage.about[mark.video]["person"], "squeeze"].append(mark)

    def trial(confirming):
        def run(person, marks, n):
            real = squeezes.get((person, "squeeze"), [])
            return footage.trial(person, others(marks, n) + real * confirming, marks[n])

        return run

    def lost(person, taught, real):
        proposal = footage.teach(footage.videos(person), taught)
        examples = [footage.clip(mark.video).example(mark.span) for mark in real]
        lesson = None if proposal.refusal else proposal.lesson
        after = teaching.effect(examples, lesson, footage.pipeline)
        return Counter({"trials": 1, "squeezes": len(real), "lost": len(real) - after.kept})

    def on_strangers(person, marks, n):
        """These people's own squeezes are all strong, and so say nothing of mild ones."""
        real = [m for (who, _), each in squeezes.items() if who != person for m in each]
        return lost(person, others(marks, n), real)

    def by_mistake(person, marks, n):
        return lost(person, [replace(marks[n], label="false")], others(marks, n))

    leave_one_out(footage, "False alerts", cases, trial(True))
    with patch.object(teaching, "FEWEST_EXAMPLES", 1):
        leave_one_out(footage, "With no least number", cases, trial(True), True)
        leave_one_out(footage, "And no squeeze confirmed", cases, trial(False), True)
        leave_one_out(footage, "Those lessons on strangers' squeezes", cases, on_strangers)
        several = {key: marks for key, marks in squeezes.items() if len(marks) > 1}
        leave_one_out(footage, "One real squeeze called false", several, by_mistake)


def no_sign(footage):
    rng, outcomes = np.random.default_rng(0), Counter()
    for video in PLAIN:
        for count in (2, 3, 5) * 4:
            starts = rng.choice(int(footage.clip(video).times[-1]), count, replace=False)
            marks = [Mark(video, "", (start_s, start_s + 0.6), "sign") for start_s in starts]
            outcomes[str(footage.teach([video], marks).refusal or "accepted")] += 1
    show(f"Random moments of {len(PLAIN)} people", outcomes)
    relaxed = [
        (p, marks) for (p, _), marks in footage.repeated("relaxed").items() if len(marks) > 1
    ]
    refusals = (footage.teach(footage.videos(person), marks).refusal for person, marks in relaxed)
    show("Blinks and relaxed closures", Counter(str(each or "accepted") for each in refusals))


def looped(footage):
    """Copies of the taught frames, so this shows only that the gate opens."""
    video = "woman_shout_frown.mp4"
    once = footage.clip(video).samples[:75]
    clip = Clip([replace(each, time_s=n / 15) for n, each in enumerate(once * 12)])
    frowns = [(3.1 + 5 * n, 4.4 + 5 * n) for n in range(12)]
    examples, marked = [*map(clip.example, frowns[:6])], frowns[:6]
    proposal = teaching.teach(
        examples, clip.calm(marked), None, footage.pipeline, clip.unmarked(marked)
    )
    found = episodes(clip.samples, None if proposal.refusal else proposal.lesson)
    hits = sum(touches(span, found) for span in frowns)
    print(f"Five seconds looped 12 times, 6 frowns marked: {hits} found, in {len(found)} episodes")


def main():
    parts = {each.__name__: each for each in (looped, signs, narrowing, false_alerts, no_sign)}
    parser = arguments(__doc__)
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    footage = Footage(options := parser.parse_args())
    remember_the_networks()
    for name in options.parts:
        parts[name](footage)


if __name__ == "__main__":
    main()
