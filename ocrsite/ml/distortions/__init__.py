"""Batched image distortions, shared by reports, training augmentation and the sliders.

Each function in a module here that uses `@register` adds one.
"""

from ocrsite.ml.discovery import import_submodules
from ocrsite.ml.distortions.base import DISTORTIONS, Distortion, Severity, uniform
from ocrsite.ml.distortions.geometry import translate, warp
from ocrsite.ml.severity import Axis

__all__ = ["DISTORTIONS", "Axis", "Distortion", "Severity", "translate", "uniform", "warp"]

import_submodules(__name__)
