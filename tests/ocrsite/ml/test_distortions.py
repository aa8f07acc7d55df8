import math

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageEnhance
from scipy import ndimage

from ocrsite.ml.distortions import DISTORTIONS, translate, warp
from ocrsite.ml.distortions.protocol import TRIALS
from ocrsite.ml.tensors import to_pixels, to_tensor, to_unit

every_distortion = pytest.mark.parametrize("name", sorted(DISTORTIONS))
sizes = st.tuples(st.integers(1, 20), st.integers(1, 20))


def seeded(seed=0):
    return torch.Generator().manual_seed(seed)


def speckle(count=3, size=(14, 19)):
    return torch.rand(count, 1, *size, generator=seeded(1))


def apply(name, images, severity, seed=0):
    return DISTORTIONS[name](images, severity, seeded(seed), images.roll(1, 0))


def dots(count, side=41):
    images = torch.zeros(count, 1, side, side)
    images[..., side // 2, side // 2] = 1
    return images


def centres_of_mass(images):
    middle = (np.array(images.shape[2:]) - 1) / 2
    return np.array([ndimage.center_of_mass(image[0].numpy()) for image in images]) - middle


def scipy_affine(image, forward, down_right=(0, 0)):
    """`forward` maps (y, x) about the centre."""
    inverse, centre = np.linalg.inv(forward), (np.array(image.shape) - 1) / 2
    offset = centre - inverse @ (centre + down_right)
    return ndimage.affine_transform(image, inverse, offset, order=1, mode="grid-constant")


@every_distortion
@given(size=sizes)
def test_neutral_severity_changes_no_pixel(name, size):
    pixels = to_pixels(speckle(size=size))
    distorted = apply(name, to_unit(to_tensor(pixels)), DISTORTIONS[name].axis.neutral)
    np.testing.assert_array_equal(to_pixels(distorted), pixels)


@every_distortion
@given(size=sizes, share=st.floats(0, 1))
def test_output_is_a_new_image_in_range(name, size, share):
    images, (low, high) = speckle(size=size), DISTORTIONS[name].axis.limits
    distorted = apply(name, images, low + share * (high - low))
    assert distorted.shape == images.shape
    assert -1e-6 <= distorted.min() <= distorted.max() <= 1 + 1e-6
    assert torch.equal(images, speckle(size=size))


@every_distortion
def test_each_image_takes_its_own_severity(name):
    images, severities = speckle(), torch.linspace(*DISTORTIONS[name].axis.usual, 3)
    together = apply(name, images, severities)
    for index, severity in enumerate(severities.tolist()):
        alone = apply(name, images, severity)[index]
        np.testing.assert_allclose(together[index], alone, atol=1e-4, rtol=0)
    assert not torch.allclose(together[2], images[2], atol=0.05)


@given(angle=st.floats(-180, 180))
def test_rotation_matches_scipy(angle):
    images = speckle()
    expected = ndimage.rotate(
        images.numpy(), angle, axes=(2, 3), reshape=False, order=1, mode="grid-constant"
    )
    np.testing.assert_allclose(apply("rotation", images, angle), expected, atol=1e-4)


@given(factor=st.floats(0.2, 4))
def test_scale_matches_scipy(factor):
    image = speckle(1)
    expected = scipy_affine(image[0, 0].numpy(), np.eye(2) * factor)
    np.testing.assert_allclose(apply("scale", image, factor)[0, 0], expected, atol=1e-4)


@given(angle=st.floats(-80, 80))
def test_shear_matches_scipy(angle):
    image = speckle(1)
    expected = scipy_affine(image[0, 0].numpy(), [[1, 0], [-math.tan(math.radians(angle)), 1]])
    np.testing.assert_allclose(apply("shear", image, angle)[0, 0], expected, atol=1e-4)


def test_warp_shears_then_scales_then_turns_then_moves():
    image, cos, sin = speckle(1), math.cos(math.pi / 6), math.sin(math.pi / 6)
    forward = np.array([[cos, -sin], [sin, cos]]) @ np.diag([1.2 / 1.5, 1.2 * 1.5])
    expected = scipy_affine(image[0, 0].numpy(), forward @ [[1, 0], [-1, 1]], (-1, 2.5))
    warped = warp(
        image, angle_deg=30, scale=1.2, stretch=1.5, shear_deg=45, right_px=2.5, down_px=-1
    )
    np.testing.assert_allclose(warped[0, 0], expected, atol=1e-4)


def test_an_even_bend_is_a_move():
    images, field = speckle(), torch.tensor([2.0, -1.0]).view(1, 2, 1, 1).repeat(3, 1, 3, 4)
    np.testing.assert_allclose(
        warp(images, bend_px=field), translate(images, -2, 1), atol=1e-4, rtol=0
    )


@given(right=st.integers(-30, 30), down=st.integers(-30, 30))
def test_translate_matches_scipy(right, down):
    images = speckle()
    expected = ndimage.shift(images.numpy(), (0, 0, down, right), order=0)
    np.testing.assert_array_equal(translate(images, right, down), expected)


def test_shift_goes_the_distance_in_every_direction():
    moves = centres_of_mass(apply("shift", dots(300), 10))
    assert np.abs(np.hypot(*moves.T) - 10).max() <= math.sqrt(0.5)
    assert np.abs(moves.mean(axis=0)).max() < 1.5


def test_impulse_noise_replaces_its_share_at_even_odds():
    noisy = apply("noise", torch.full((200, 1, 20, 20), 0.5), 20)
    shades, counts = noisy.unique(return_counts=True)
    assert shades.tolist() == [0, 0.5, 1]
    assert (counts / noisy.numel()).tolist() == pytest.approx([0.1, 0.8, 0.1], abs=0.005)


def test_more_noise_keeps_the_specks_of_less():
    grey = torch.full((5, 1, 20, 20), 0.5)
    light, heavy = apply("noise", grey, 10), apply("noise", grey, 30)
    assert torch.equal(light[light != 0.5], heavy[light != 0.5])


def test_gaussian_noise_has_its_deviation():
    noisy = apply("gaussian-noise", torch.full((200, 1, 20, 20), 0.5), 20) * 255
    assert (noisy.mean().item(), noisy.std().item()) == pytest.approx((127.5, 20), abs=0.3)


@given(sigma=st.floats(0.1, 3.5))
def test_blur_matches_scipy(sigma):
    images = speckle()
    expected = ndimage.gaussian_filter(
        images.numpy(), sigma, axes=(2, 3), mode="constant", truncate=8
    )
    np.testing.assert_allclose(apply("blur", images, sigma), expected, atol=1e-3)


@given(percent=st.floats(0, 100))
def test_contrast_matches_pillow(percent):
    pixels = to_pixels(speckle(1))
    expected = ImageEnhance.Contrast(Image.fromarray(pixels[0])).enhance(1 - percent / 100)
    faded = to_pixels(apply("contrast", to_unit(to_tensor(pixels)), percent))
    np.testing.assert_allclose(faded[0].astype(int), np.asarray(expected), atol=1)


def test_uneven_light_is_a_ramp_on_paper_and_spares_ink():
    paper = apply("light", torch.zeros(20, 1, 14, 19), 60)
    assert paper.amin(dim=(2, 3)).max() == pytest.approx(0, abs=1e-5)
    assert paper.amax(dim=(2, 3)).flatten().tolist() == pytest.approx([0.6] * 20, abs=1e-5)
    assert paper.diff(n=2, dim=3).abs().max() < 1e-5
    assert apply("light", torch.ones(20, 1, 14, 19), 60).min() == pytest.approx(1)


@pytest.mark.parametrize(("sign", "step"), [(1, ndimage.grey_dilation), (-1, ndimage.grey_erosion)])
def test_thickness_matches_scipy(sign, step):
    image = speckle(1)
    cross, square = (ndimage.generate_binary_structure(2, reach) for reach in (1, 2))
    once = step(image[0, 0].numpy(), footprint=cross)
    twice = step(once, footprint=square)
    for width_px, expected in {2: once, 3: (once + twice) / 2, 4: twice}.items():
        thickened = apply("thickness", image, sign * width_px)
        np.testing.assert_allclose(thickened[0, 0], expected, atol=1e-6)


@given(percent=st.floats(0, 100))
def test_occlusion_hides_its_share(percent):
    left = apply("occlusion", torch.ones(5, 1, 14, 19), percent).mean(dim=(1, 2, 3))
    assert left.tolist() == pytest.approx([1 - percent / 100] * 5, abs=1e-4)


def test_a_stray_line_is_thin_and_straight_and_more_only_add():
    blank = torch.zeros(30, 1, 28, 28)
    one, three = apply("lines", blank, 1), apply("lines", blank, 3)
    for image in one[:, 0].numpy():
        across, along = np.sqrt(np.linalg.eigvalsh(np.cov(np.nonzero(image > 0.5))).clip(0))
        assert across < 0.6
        assert along > 4
    assert (three >= one).all()
    assert (three.sum(dim=(1, 2, 3)) > one.sum(dim=(1, 2, 3))).all()


def test_overlay_writes_the_other_character_to_either_side():
    images, others = speckle(20, (28, 28)) / 4, speckle(20, (28, 28)).flip(0)
    mixed = DISTORTIONS["overlay"](images, 50, seeded(), others)
    sides = [torch.maximum(images, translate(others, right, 0) / 2) for right in (-6, 6)]
    matches = torch.stack([(mixed == side).flatten(1).all(dim=1) for side in sides])
    assert matches.any(dim=0).all()
    assert matches.any(dim=1).all()


def trial(name, images, others=None):
    return TRIALS[name].function(images, seeded(), others)


def test_protocol_rotation_and_scale_span_their_ranges():
    blobs = translate(apply("blur", dots(400), 1), 10, 0)
    down, right = centres_of_mass(trial("rotation", blobs)).T
    angles = np.degrees(np.arctan2(down, right))
    assert np.quantile(angles, [0, 0.5, 1]) == pytest.approx([-70, 0, 70], abs=6)
    factors = centres_of_mass(trial("scale", blobs))[:, 1] / 10
    assert np.quantile(factors, [0, 0.5, 1]) == pytest.approx([0.7, 1, 1.3], abs=0.03)


def test_protocol_shift_reaches_every_whole_pixel_within_four():
    images = torch.zeros(1500, 1, 28, 28)
    images[..., 14, 14] = 1
    moves = {(y - 14, x - 14) for *_, y, x in trial("shift", images).nonzero().tolist()}
    assert moves == {(y, x) for y in range(-4, 5) for x in range(-4, 5)}


def test_protocol_noise_strikes_a_fifth():
    noisy = trial("noise", torch.full((100, 1, 28, 28), 0.5))
    assert (noisy != 0.5).float().mean() == pytest.approx(0.2, abs=0.005)


def test_protocol_overlay_moves_each_three_pixels():
    first, second = speckle(2, (28, 28)).split(1)
    moved = [ndimage.shift(x, (0, 0, 0, by), order=0) for x, by in [(first, -3), (second, 3)]]
    np.testing.assert_array_equal(trial("overlay", first, second), np.maximum(*moved))
