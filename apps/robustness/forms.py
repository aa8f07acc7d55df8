"""The forms of a report. They list the distortions, so importing this loads PyTorch."""

from collections.abc import Iterator
from typing import Any

from django import forms

from apps.datasets.models import DatasetVersion
from apps.teams.models import Team
from apps.zoo.models import ZooModel
from ocrsite.ml.distortions import DISTORTIONS
from ocrsite.ml.errors import InputError
from ocrsite.ml.robustness.presets import FEWEST_IMAGES, LARGEST_SEED, PRESETS, check_range
from ocrsite.ml.severity import REFERENCE_SIDE_PX, Span

ENDS = ("from", "to")
MOST_LISTED_MODELS = 100
"""Older ones are ticked in the zoo, or on their experiment's page."""


class ReportForm(forms.Form):
    """Its cleaned data are the arguments of `report_create`. A blank range is the preset's."""

    models = forms.ModelMultipleChoiceField(
        ZooModel.objects.none(), error_messages={"required": "Tick at least one model."}
    )
    version = forms.ModelChoiceField(
        DatasetVersion.objects.none(),
        empty_label=None,
        label="Dataset",
        help_text="Only its test images are used, and none that a model was trained on.",
    )
    preset = forms.ChoiceField(choices=[(name, name) for name in PRESETS], initial="quick")
    sweeps = forms.MultipleChoiceField(
        choices=[(name, name) for name in DISTORTIONS], required=False
    )
    name = forms.CharField(
        max_length=200, required=False, help_text="If blank, the models and the dataset."
    )
    most_images = forms.IntegerField(
        min_value=FEWEST_IMAGES,
        max_value=10**9,
        required=False,
        label="Images to distort",
        help_text="If blank, as many as the preset says.",
    )
    seed = forms.IntegerField(
        min_value=0,
        max_value=LARGEST_SEED,
        initial=0,
        help_text="One seed always gives the same images.",
    )

    def __init__(self, team: Team, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        models = ZooModel.objects.filter(team=team).order_by("-created_at")
        self.zoo = models.prefetch_related("version__dataset")
        versions = DatasetVersion.objects.filter(team=team).select_related("dataset")
        self.versions = versions.order_by("dataset__name", "-number")
        self.fields["models"].queryset = self.zoo  # type: ignore[attr-defined]
        self.fields["version"].queryset = self.versions  # type: ignore[attr-defined]
        for name, distortion in DISTORTIONS.items():
            for end in ENDS:
                widget = forms.NumberInput({"aria-label": f"{distortion.title} {end}"})
                self.fields[f"{name}_{end}"] = forms.FloatField(required=False, widget=widget)

    def model_rows(self) -> list[tuple[ZooModel, bool]]:
        """The ticked models and then the newest others, each with whether it is ticked."""
        try:
            ticked = list(self.fields["models"].clean(self["models"].value()))
        except forms.ValidationError:
            ticked = []
        others = [model for model in self.zoo[:MOST_LISTED_MODELS] if model not in ticked]
        return [(model, model in ticked) for model in (*ticked, *others)]

    def range_rows(self) -> Iterator[dict[str, object]]:
        keeps_ticks = self.is_bound or self.initial.get("ticked_for") == self["preset"].value()
        ticked = self["sweeps"].value() if keeps_ticks else self._preset_ranges()
        for name, span in self._default_ranges().items():
            ends = [self[f"{name}_{end}"] for end in ENDS]
            for end, default in zip(ends, span, strict=True):
                end.field.widget.attrs["placeholder"] = f"{default:g}"
            # Not the distortion itself, which a template would try to call.
            yield vars(DISTORTIONS[name]) | {"ticked": name in ticked, "ends": ends}

    def has_own_ranges(self) -> bool:
        return any(self[f"{name}_{end}"].value() for name in DISTORTIONS for end in ENDS)

    def clean(self) -> dict[str, Any]:
        data, ranges = self.cleaned_data, {}
        ticked = data.pop("sweeps", [])
        for name, default in self._default_ranges().items():
            typed = [data.pop(f"{name}_{end}", None) for end in ENDS]
            low, high = (d if t is None else t for t, d in zip(typed, default, strict=True))
            if name in ticked:
                ranges[name] = low, high
                try:
                    check_range(name, ranges[name], self._side_px())
                except InputError as error:
                    self.add_error(f"{name}_{ENDS[0]}", str(error))
        return {**data, "models": list(data.get("models", []))[::-1], "ranges": ranges}

    def _default_ranges(self) -> dict[str, Span]:
        return PRESETS["full"].ranges(self._side_px()) | self._preset_ranges()

    def _preset_ranges(self) -> dict[str, Span]:
        return PRESETS.get(self["preset"].value(), PRESETS["quick"]).ranges(self._side_px())

    def _side_px(self) -> int:
        chosen = (each for each in self.versions if str(each.pk) == str(self["version"].value()))
        version = next(chosen, None) or next(iter(self.versions), None)
        return min(version.height, version.width) if version else REFERENCE_SIDE_PX


class PlaygroundForm(forms.Form):
    """`image` is a place in the report's sample. Each slider spans its distortion's usual range."""

    image = forms.IntegerField(min_value=0, required=False)

    def __init__(self, data: Any, side_px: int, spans: dict[str, Span]) -> None:
        self.axes = {name: each.axis.for_side(side_px) for name, each in DISTORTIONS.items()}
        neutral = {name: axis.neutral for name, axis in self.axes.items()}
        super().__init__(neutral | data.dict())
        for name, axis in self.axes.items():
            ends = (*axis.usual, *spans.get(name, ()))
            self.fields[name] = forms.FloatField(
                label=DISTORTIONS[name].title,
                min_value=min(ends),
                max_value=max(ends),
                widget=forms.NumberInput({"type": "range", "step": axis.step}),
            )

    def sliders(self) -> list[tuple[forms.BoundField, str]]:
        return [(self[n], axis.format(self.cleaned_data[n])) for n, axis in self.axes.items()]

    def severities(self) -> dict[str, float]:
        """Those of the sliders that have been moved."""
        given = self.cleaned_data
        return {n: given[n] for n, axis in self.axes.items() if given[n] != axis.neutral}
