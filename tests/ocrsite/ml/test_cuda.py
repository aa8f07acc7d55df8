import numpy as np
import pytest
import torch

from ocrsite.ml import modelfile
from ocrsite.ml.dataset import Split
from ocrsite.ml.descent.reporter import Reporter
from ocrsite.ml.errors import TrainingError
from ocrsite.ml.evaluation import evaluate
from ocrsite.ml.families import FAMILIES, RECIPES
from ocrsite.ml.progress import Monitor
from ocrsite.ml.training import train

needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")


@needs_cuda
@pytest.mark.parametrize("name", [*FAMILIES, "cnn-robust", "lecture-mlp", "neocognitron-paper"])
def test_model_trained_on_a_gpu_gives_the_same_answers_on_a_cpu(glyphs, name):
    trained = train(glyphs, RECIPES[name])
    loaded = modelfile.loads(modelfile.dumps(trained))
    assert (trained.device.type, loaded.device.type) == ("cuda", "cpu")
    assert evaluate(loaded, glyphs, glyphs.indices(Split.TEST)).scores.accuracy > 0.85
    on_cpu, on_gpu = (model.probabilities(glyphs.images) for model in (loaded, trained))
    # A GPU convolves in TF32, which can tip a close call in a tree or in a search.
    assert np.quantile(np.abs(on_cpu - on_gpu).max(axis=1), 0.95) < 0.02
    trained.explain(glyphs.images[0])
    trained.classifier.exhibits(trained.classes)


@needs_cuda
def test_rounds_between_reports_never_wait_for_the_gpu(glyphs, monkeypatch):
    class FinishedError(Exception):
        pass

    class ForbiddingWaits(Monitor):
        rounds = 0

        def checkpoint(self, state):
            torch.cuda.set_sync_debug_mode("error")
            self.rounds += 1
            if self.rounds == 5:
                raise FinishedError

    monkeypatch.setattr(Reporter, "report_if_due", lambda self, fraction: None)
    try:
        with pytest.raises(FinishedError):
            train(glyphs, RECIPES["cnn"], monitor=ForbiddingWaits())
    finally:
        torch.cuda.set_sync_debug_mode("default")


def test_running_out_of_gpu_memory_fails_with_advice(glyphs):
    class Exhausted(Monitor):
        def report(self, progress):
            raise torch.OutOfMemoryError

    with pytest.raises(TrainingError, match="smaller batch"):
        train(glyphs, RECIPES["cnn-fast"], monitor=Exhausted())
