import cv2
import numpy as np
import pytest
import torch
from sklearn.decomposition import PCA

from ocrsite.ml.inputs.components import principal_axes
from ocrsite.ml.inputs.shape import shape_features


def features_named(prefix, images):
    features, names = shape_features(np.ascontiguousarray(images))
    return features[:, [name.startswith(prefix) for name in names]]


def test_principal_axes_are_scikit_learns(glyphs):
    rows = glyphs.images.reshape(len(glyphs), -1) / np.float32(255)
    mean, axes, variances = principal_axes(torch.from_numpy(rows), 6)
    peer = PCA(6, svd_solver="full").fit(rows)
    np.testing.assert_allclose(mean, peer.mean_, atol=1e-5)
    np.testing.assert_allclose(abs((axes.numpy() * peer.components_).sum(axis=1)), 1, atol=1e-3)
    np.testing.assert_allclose(variances, peer.explained_variance_, rtol=0.01)


def test_axes_beyond_the_rank_are_zero():
    _, axes, _ = principal_axes(torch.eye(3, 10), 8)
    assert axes.norm(dim=1).tolist() == pytest.approx([1, 1, 0, 0, 0, 0, 0, 0], abs=1e-5)


def test_features_say_where_the_ink_and_its_edges_are():
    image = np.zeros((1, 32, 32), np.uint8)
    image[:, 4:28, 20:24] = 255
    assert features_named("Area", image) == pytest.approx(24 * 4 / 32**2, rel=0.02)
    assert features_named("Ink in column", image).argmax() == 5
    left, top = (features_named(f"{side} edges", image).reshape(5, 5) for side in ("Left", "Top"))
    assert left.sum(axis=0).argmax() in (2, 3)
    assert top.sum(axis=1).argmax() == 0
    assert left.sum() > 3 * top.sum()


def test_fourier_descriptors_ignore_a_quarter_turn(glyphs):
    upright = features_named("Fourier", glyphs.images[:4])
    turned = features_named("Fourier", np.rot90(glyphs.images[:4], axes=(1, 2)))
    np.testing.assert_allclose(turned, upright, atol=1e-4)
    assert abs(upright[0] - upright[1]).max() > 0.05


@pytest.mark.parametrize(
    "change", [lambda image: image // 3, lambda image: cv2.resize(image, (128, 96))]
)
def test_contrast_and_size_matter_less_than_the_character(glyphs, change):
    features, _ = shape_features(glyphs.images[:8])
    changed, _ = shape_features(np.stack([change(image) for image in glyphs.images[:8]]))
    distances = np.linalg.norm(changed[:, None] - features, axis=2)
    assert distances.argmin(axis=1).tolist() == list(range(8))
