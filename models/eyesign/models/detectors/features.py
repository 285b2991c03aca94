"""The layout of the network's features, which lessons and stored examples depend on."""

from eyesign.core.types import FeatureLayout
from eyesign.models.detectors.signals import EYE_SIGNALS, plainly_relaxed

# The two eyes' means count fully, and their distances apart by half.
LAYOUT = FeatureLayout((1.0,) * EYE_SIGNALS + (0.5,) * EYE_SIGNALS, 0.12, plainly_relaxed)
