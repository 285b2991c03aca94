"""The preview against the journal, once the change is applied and the videos are analysed again."""

from dataclasses import replace

import pytest

from eyesign.app.present import teaching as words
from eyesign.app.services.pipelines import pipeline_for
from eyesign.app.services.teaching import TeachingService
from eyesign.core.errors import EyesignError
from eyesign.core.journal import clips, events, face_clips, people, recordings
from eyesign.core.lessons import Refusal
from eyesign.core.person import Person
from eyesign.core.records import Verdict
from eyesign.core.teaching.excerpts import Extent
from eyesign.core.video.reader import VideoReader
from eyesign.models.detectors.teaching import Effect
from support import logs, sample, signs
from support.signs import USUAL
from support.videos import read_frames

# The part that is shown three times, where the sign is in it, and whether a squeeze follows.
SIGNS = {
    "frown": ((13.8, 17.3), (1.3, 2.1), False),
    "wink": ((5.6, 7.6), (1.25, 1.75), False),
    "raised brows": ((2.2, 6.2), (2.35, 3.25), True),
}


def in_the_journal(journal):
    """What the Review page shows: the effect, and the alerts that have no verdict."""
    found = [e for r in recordings.everything(journal) for e in events.reviewed(journal, r)]
    real = [e.detected_s is not None for e in found if e.verdict is Verdict.REAL]
    false = [e.detected_s is None for e in found if e.verdict is Verdict.FALSE]
    unmarked = [e.start_s for e in found if not e.reason and not e.verdict]
    return Effect(sum(real), len(real), sum(false), len(false)), unmarked


@pytest.mark.parametrize("sign", SIGNS)
def test_a_lessons_preview_equals_analysing_again(sign, journal, bundle, tmp_path, request):
    """The third time is left unmarked. The squeeze is called false, which alone silences none."""
    repeated, (from_s, to_s), false = SIGNS[sign]
    clip = sample.SIGNS_VIDEO
    if sign == "wink":
        clip = request.getfixturevalue("data") / "clips/older_man_hard_wink.mp4"
    images = (once := signs.cut(clip, *repeated)) * 3
    if false:
        images += signs.small([image[sample.HEAD] for image in read_frames(sample.DEMO, 5.3, 6.3)])
    path = signs.film(tmp_path / "sign.mp4", images)
    if false:
        logs.annotate(journal, recording := signs.analysed(journal, path), 0, Verdict.FALSE)
    else:
        recording = signs.without_episodes(journal, path, len(images))
    for start_s in (0, len(once) / signs.FPS):
        signs.add(journal, recording, start_s + from_s, start_s + to_s)
    service, shares = TeachingService(USUAL, "Aiko"), []
    preview = service.previewer.lesson(shares.append)
    assert preview.refusal is None
    assert (preview.before, []) == in_the_journal(journal) == (Effect(0, 2, 0, false), [])
    assert shares == sorted(shares) and shares[0] < 0.1 and shares[-1] > 0.9
    service.teach(preview)
    assert [each.path for each in TeachingService(USUAL, "Aiko").outdated] == [str(path)]
    signs.analysed(journal, path)
    new = [time_s for _, time_s, _ in preview.unmarked.new]
    assert (preview.after, new) == in_the_journal(journal)
    assert (preview.after, len(new)) == (Effect(2, 2, 0, false), 1)
    assert preview.unmarked.per_hour == pytest.approx(3600 * len(new) / preview.unmarked.observed_s)
    assert TeachingService(USUAL, "Aiko").outdated == []


def test_false_verdicts_cannot_silence_a_sign_that_was_confirmed(journal, bundle, tmp_path):
    length_s = len(once := signs.frown()) / signs.FPS
    path = signs.film(tmp_path / "sign.mp4", once * 8)
    recording = signs.without_episodes(journal, path, 8 * len(once))
    for start_s in (0.1, length_s + 0.1):
        signs.add(journal, recording, start_s, start_s + 0.7)
    for n in range(2, 8):
        signs.add(journal, recording, n * length_s + 0.1, n * length_s + 0.8, Verdict.UNSURE)
    service = TeachingService(USUAL, "Aiko")
    assert not pipeline_for(USUAL, "Aiko").needs_blendshapes
    service.teach(service.previewer.lesson())
    assert pipeline_for(USUAL, "Aiko").needs_blendshapes
    journal.run("UPDATE marks SET verdict = 'false', added = 0 WHERE verdict = 'unsure'")

    def preview():
        tired = TeachingService(USUAL, "Aiko").previewer
        tired.go_on_from(service.previewer)
        # These moments never rang in the journal, so a no leaves them part of the usual face.
        assert len(tired.material().unmarked) > len(service.previewer.material().unmarked) + 20
        return tired.lesson()

    outvoted = preview()
    assert (outvoted.before, outvoted.refusal) == (Effect(2, 2, 0, 6), None)
    # How many of the copies that were called false fall silent depends on rounding.
    assert [each.after for each in outvoted.cases if each.real] == [True, True]
    # One example is too few for a sign, so the next lesson would have none.
    journal.run("UPDATE marks SET verdict = 'false', added = 0 WHERE start_s > 1")
    alone = preview()
    assert (alone.after, alone.refusal) == (Effect(0, 1, 7, 7), Refusal.SILENCES)


def test_a_damaged_lesson_is_replaced_by_teaching_again(journal, bundle, tmp_path):
    recording = signs.without_episodes(
        journal, signs.film(tmp_path / "a.mp4", signs.frown() * 2), 66
    )
    for start_s in (0.1, 2.3):
        signs.add(journal, recording, start_s, start_s + 0.8)
    people.add_lesson(journal, "Aiko", recording.model, '{"format": 3, "mod')
    service = TeachingService(USUAL, "Aiko")
    assert service.lesson is None and service.can_go_back
    service.teach(service.previewer.lesson())
    assert TeachingService(USUAL, "Aiko").lesson.sign


def test_a_sensitivitys_preview_equals_analysing_again_across_a_cut(journal, squeeze, tmp_path):
    images = signs.small(squeeze[:50])
    # The squeeze begins too late in the first file to be an episode there by itself.
    paths = [
        signs.film(tmp_path / f"part_{n}.mp4", part)
        for n, part in enumerate((images[:13], images[13:]))
    ]

    def analyse():
        starts = (1_780_000_000, 1_780_000_000 + 13 / signs.FPS)
        return [signs.analysed(journal, p, start=s) for p, s in zip(paths, starts, strict=True)]

    first, second = analyse()
    assert second.follows == first.id
    logs.annotate(journal, recordings.get(journal, first.id), 0, Verdict.REAL)
    service = TeachingService(USUAL, "Aiko")
    preview = service.previewer.sensitivity(-1)
    assert preview.before == Effect(1, 1, 0, 0) and preview.unmarked.lost == 0
    service.set_sensitivity(-1)
    assert analyse()[0].threshold > first.threshold
    assert (preview.after, preview.unmarked.new) == in_the_journal(journal)
    with pytest.raises(EyesignError, match="changed elsewhere"):
        service.set_sensitivity(1)
    assert people.find(journal, "Aiko") == Person("Aiko", sensitivity=-1)


def test_a_live_night_says_what_was_run_and_what_was_not(journal, squeeze, tmp_path):
    pipeline, video = (
        pipeline_for(USUAL, "Aiko"),
        signs.film(tmp_path / "a.mp4", signs.small(squeeze[:46])),
    )
    night = logs.watch(journal, 0, 8 * 3600, [100.7, 200.7, 300.7], model=pipeline.model)
    for index in range(3):
        logs.annotate(journal, night, index, Verdict.REAL)
    (clip := clips.path_for(night.id, 100)).parent.mkdir(parents=True)
    clip.write_bytes(video.read_bytes())
    with VideoReader(video) as reader:
        steps = [
            replace(s, time_s=s.time_s + 200)
            for s in pipeline.score(pipeline.track(reader.frames()))
        ]
    packed = face_clips.pack(steps, pipeline.crop, pipeline.rate_hz, exact=True)
    face_clips.add_marked(journal, "a", night.id, (200, 201.5), packed)

    def stop(share):
        if share > 0.02:
            raise InterruptedError

    service = TeachingService(USUAL, "Aiko")
    with pytest.raises(InterruptedError):
        service.previewer.sensitivity(-1, stop)
    preview = service.previewer.sensitivity(-1)
    assert {excerpt.extent for excerpt in preview.ran_on} == {Extent.CLIP, Extent.FACE_CLIP}
    assert (preview.after, len(preview.trials), len(preview.cases)) == (Effect(2, 2, 0, 0), 2, 3)
    said = " ".join(words.details(preview))
    assert "of saved clips" in said and "1 of 3 verdicts could not be tried" in said
    assert "same counts" not in said

    clip.unlink()
    face_clips.delete(journal, "a")
    preview = TeachingService(USUAL, "Aiko").previewer.sensitivity(-1)
    assert preview.after == Effect(2, 2, 0, 0) and not any(t.was_run for t in preview.trials)
    said = " ".join(words.details(preview))
    assert "2 of 3 verdicts could not be run again" in said and "could not be counted" in said
