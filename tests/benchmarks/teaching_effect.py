"""What does each mix of verdicts do to a rendered person's other squeezes and false alerts?

Each head has a mild squeeze and a harmless habit. Only those on whom both alert are kept, since a
lesson can silence nothing else.
"""

import pickle
from collections import Counter
from dataclasses import replace
from itertools import product

import cv2
import numpy as np
from dev_footage import arguments

from eyesign.core.config import GateKind
from eyesign.core.detection.pipeline import Pipeline
from eyesign.core.face.geometry import eye_crop, pose_of
from eyesign.core.lessons import Example
from eyesign.models.detectors.network import NetworkDetector
from eyesign.models.detectors.teaching import FEWEST_EXAMPLES, effect, teach
from eyesign.training.rendering import expressions
from eyesign.training.rendering.faces import random_background
from eyesign.training.rendering.rig import Rig
from eyesign.training.rendering.scene import Shot, render

PEOPLE, EPISODES, STEPS, DRAWS = 20, 12, 8, 3
REAL, FALSE = (0, 1, 2, 3, 5), (1, 2, 3, 5, 8)


def rendered_person(rig, rng, detector):
    """Squeezes, habits and calm features in changing pose and light. None unless both alert."""
    head, shot = rig.random_head(rng, held_out=True), Shot.random(rng)
    background, asleep = random_background(rng, (150, 100)), expressions.relaxed(rng)
    sign = expressions.squeezed(rng, rng.uniform(0.3, 0.6))
    tense = [expressions.squinting, expressions.frowning][rng.integers(2)](rng)
    habit = replace(tense, shut=(rng.uniform(0.75, 0.95),) * 2)

    def episode(expression):
        moved = replace(
            shot,
            yaw=shot.yaw + rng.normal(0, 7),
            pitch=shot.pitch + rng.normal(0, 5),
            light=tuple(shot.light + rng.normal(0, 0.2, 3)),
        )

        def crops(shown, count):
            image, points = render(rig, head, shown, moved, background, (75, 52), 75)
            grey = cv2.cvtColor(image.astype(np.float32), cv2.COLOR_RGB2GRAY)
            noisy = np.clip(grey + rng.normal(0, 2, (count, *grey.shape)), 0, 255)
            return [eye_crop(n, pose_of(points), detector.crop) for n in noisy.astype(np.uint8)]

        peak = replace(asleep.towards(expression, rng.uniform(0.85, 1.15)), shut=expression.shut)
        detector.reset(detector.threshold)
        shown = crops(asleep, 1) * 20 + crops(peak, STEPS)
        seen = [detector.step(crop, None) for crop in shown][-STEPS:]
        seen = [each for each in seen if each.features is not None]
        features = np.array([each.features for each in seen], np.float16)
        return Example(features, np.array([each.score for each in seen]), expression is sign)

    if not all(alerts(episode(each), Pipeline.of(detector)) for each in (habit, sign)):
        return None
    calm = np.concatenate([episode(asleep).features for _ in range(3)])
    return [episode(each) for each in [sign, habit] * EPISODES], calm


def alerts(example, pipeline):
    return effect([example], None, pipeline).errors != example.real


def rendered_people(options, detector):
    path = options.cache / f"taught {detector.identity} {options.seed}.pickle"
    if not path.exists():
        rig, rng, people = Rig(options.data / "rigs"), np.random.default_rng(options.seed), []
        while len(people) < PEOPLE:
            people += filter(None, [rendered_person(rig, rng, detector)])
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps(people))
    return pickle.loads(path.read_bytes())


def mix(people, pipeline, confirmed, denied):
    """Teach so many real and false alerts, and count what becomes of the other alerts."""
    rng, counts = np.random.default_rng(0), Counter()
    for episodes, calm in people:
        met = [each for each in episodes if alerts(each, pipeline)]
        real, false = ([each for each in met if each.real is kind] for kind in (True, False))
        for _ in range(DRAWS if len(real) > confirmed and len(false) >= denied else 0):
            rng.shuffle(real)
            rng.shuffle(false)
            proposal = teach(real[:confirmed] + false[:denied], calm, None, pipeline)
            lesson = None if proposal.refusal else proposal.lesson
            counts.update(vars(effect(real[confirmed:] + false[denied:], lesson, pipeline)))
    return counts


def main():
    parser = arguments(__doc__)
    parser.add_argument("--seed", type=int, default=1, help="the guard was chosen on seed 0")
    options = parser.parse_args()
    detector = NetworkDetector(options.model, GateKind.OFF)
    people = rendered_people(options, detector)
    for real, false in product(REAL, FALSE):
        if real + false >= FEWEST_EXAMPLES:
            n = mix(people, Pipeline.of(detector), real, false)
            lost = n["confirmed"] - n["kept"]
            print(
                f"{real} real, {false} false: lost {lost} of {n['confirmed']} squeezes "
                f"({lost / n['confirmed']:.1%}), removed {n['removed']} of {n['false']} false "
                f"alerts ({n['removed'] / n['false']:.0%})"
            )


if __name__ == "__main__":
    main()
