import pytest
import torch

from ocrsite.ml.calibration import fit_temperature
from ocrsite.ml.training_data import HeldOut


@pytest.mark.parametrize("scale", [0.01, 1, 300])
def test_finds_the_scale_of_true_logits(scale):
    torch.manual_seed(0)
    logits = 3 * torch.randn(4000, 5)
    labels = logits.softmax(dim=1).multinomial(1)[:, 0]
    assert fit_temperature(HeldOut(scale * logits, labels)) == pytest.approx(scale, rel=0.07)


def test_a_few_right_answers_do_not_make_a_model_certain():
    scores = 50 * torch.eye(3)
    temperature = fit_temperature(HeldOut(scores, torch.arange(3)))
    assert 0.7 < (scores / temperature).softmax(dim=1).max() < 0.9
