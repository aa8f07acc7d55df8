import numpy as np
from sklearn.decomposition import PCA

from ocrsite.ml.projection import feature_space, pixel_space


def test_the_pixels_components_are_scikit_learns(glyphs):
    space = pixel_space(glyphs.images)
    reference = PCA(2, svd_solver="full")
    expected = reference.fit_transform(glyphs.images.reshape(len(glyphs), -1) / 255)
    np.testing.assert_allclose(np.abs(space.coordinates[:, :2]), np.abs(expected), atol=0.01)
    assert f"{reference.explained_variance_ratio_[0]:.0%}" in space.axes[0]


def test_the_area_axis_follows_the_ink(glyphs):
    space = feature_space(glyphs.images)
    area = space.coordinates[:, space.axes.index("Area")]
    assert np.corrcoef(area, glyphs.images.sum(axis=(1, 2)))[0, 1] > 0.99


def test_one_image_lies_at_the_origin(glyphs):
    assert not pixel_space(glyphs.images[:1]).coordinates.any()
