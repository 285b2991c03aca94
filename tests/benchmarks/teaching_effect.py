"""Do five verdicts halve the errors on a rendered person's other episodes?"""

from collections import Counter
from dataclasses import replace

import numpy as np
from dev_footage import arguments

from eyesign.core.config import GateKind
from eyesign.core.detection.pipeline import Pipeline
from eyesign.core.face.geometry import eye_crop, pose_of
from eyesign.core.types import Example, Face, TrackedFace
from eyesign.models.detectors.network import NetworkDetector
from eyesign.models.detectors.teaching import FEWEST_EXAMPLES, effect, teach
from eyesign.training.rendering import expressions
from eyesign.training.rendering.faces import random_background
from eyesign.training.rendering.rig import Rig
from eyesign.training.rendering.scene import Shot, render

PEOPLE, EPISODES, STEPS = 60, 10, 10


def example(detector, lead_in, tracked_faces, real):
    detector.reset(detector.threshold)
    predictions = [
        detector.step(each.crop, each.face.blendshapes) for each in lead_in + tracked_faces
    ][len(lead_in) :]
    predictions = [prediction for prediction in predictions if prediction.features is not None]
    features = np.array([prediction.features for prediction in predictions], np.float16)
    return Example(features, np.array([prediction.score for prediction in predictions]), real)


def rendered_person(rig, rng, detector):
    """A weak or lopsided squeeze and a harmless habit, each in changing pose and light."""
    head, shot = rig.random_head(rng, held_out=True), Shot.random(rng)
    background, asleep = random_background(rng, (150, 100)), expressions.relaxed(rng)
    sign = expressions.squeezed(rng, rng.uniform(0.3, 0.6))
    tense = [expressions.squinting, expressions.frowning][rng.integers(2)](rng)
    habit = replace(tense, shut=(rng.uniform(0.7, 0.9),) * 2)

    def episode(expression, real):
        moved = replace(
            shot,
            yaw=shot.yaw + rng.normal(0, 7),
            pitch=shot.pitch + rng.normal(0, 5),
            light=tuple(shot.light + rng.normal(0, 0.2, 3)),
        )

        def tracked_faces(shown):
            image, points = render(rig, head, shown, moved, background, (75, 52), 75)
            noisy = np.clip(image + rng.normal(0, 3, (STEPS, *image.shape)), 0, 255).astype(
                np.uint8
            )
            return [
                TrackedFace(Face(points), eye_crop(n, pose_of(points), detector.crop))
                for n in noisy
            ]

        peak = asleep.towards(expression, rng.uniform(0.85, 1.15))
        return example(
            detector,
            tracked_faces(asleep) * 2,
            tracked_faces(replace(peak, shut=expression.shut)),
            real,
        )

    episodes = [episode(each, each is sign) for each in [sign, habit] * EPISODES]
    return episodes, np.concatenate([episode(asleep, False).features for _ in range(3)])


def report(name, people, detector):
    rng, pipeline = np.random.default_rng(0), Pipeline.of(detector)
    wrong = trials = refused = scored = before = after = 0
    for episodes, calm in people:
        mistaken = [effect([each], None, pipeline).errors > 0 for each in episodes]
        # A caregiver meets alerts and missed squeezes, never the harmless time that stayed quiet.
        met = [n for n, each in enumerate(episodes) if each.real or mistaken[n]]
        if sum(mistaken) < 2 or len(met) <= FEWEST_EXAMPLES:
            continue
        wrong += 1
        for _ in range(10):
            taught = rng.choice(met, FEWEST_EXAMPLES, replace=False)
            others = [each for n, each in enumerate(episodes) if n not in taught]
            proposal = teach([episodes[n] for n in taught], calm, None, pipeline)
            trials, refused, scored = (
                trials + 1,
                refused + bool(proposal.refusal),
                scored + len(others),
            )
            before += effect(others, None, pipeline).errors
            after += effect(others, None if proposal.refusal else proposal.lesson, pipeline).errors
    print(
        f"{name}: {wrong} of {len(people)} people have two or more errors and enough episodes. In "
        f"{trials} draws of five verdicts ({refused} refused), errors in the {scored} other "
        f"episodes went from {before} to {after}."
    )


def removing(people, detector, confirmed):
    """Five verdicts on alerts, of which so many are real and the rest false."""
    rng, pipeline, counts = np.random.default_rng(0), Pipeline.of(detector), Counter()
    for episodes, calm in people:
        alerts = [each for each in episodes if effect([each], None, pipeline).errors != each.real]
        real, false = ([each for each in alerts if each.real is kind] for kind in (True, False))
        if len(real) <= confirmed or len(false) <= FEWEST_EXAMPLES:
            continue
        counts["people"] += 1
        for _ in range(10):
            rng.shuffle(real)
            rng.shuffle(false)
            denied = FEWEST_EXAMPLES - confirmed
            proposal = teach(real[:confirmed] + false[:denied], calm, None, pipeline)
            lesson = None if proposal.refusal else proposal.lesson
            after = effect(real[confirmed:] + false[denied:], lesson, pipeline)
            counts.update(vars(after) | {"refused": bool(proposal.refusal)})
    print(f"Five verdicts on alerts, {confirmed} of them real: {dict(counts)}")


def main():
    options = arguments(__doc__).parse_args()
    detector = NetworkDetector(options.model, GateKind.OFF)
    rig, rng = Rig(options.data / "rigs"), np.random.default_rng(0)
    people = [rendered_person(rig, rng, detector) for _ in range(PEOPLE)]
    report("Rendered", people, detector)
    for confirmed in (0, 2):
        removing(people, detector, confirmed)


if __name__ == "__main__":
    main()
