"""Measuring models under distortion.

`presets` makes a `plan`, `stimuli` makes its images, and `measuring` scores models on them and
writes a `reportfile`. `findings` draws conclusions from the `results` in it.
"""
