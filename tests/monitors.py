"""Monitors that record a fit, or break it off as a crash would."""

import safetensors.torch

from ocrsite.ml.progress import Monitor


class Recorder(Monitor):
    def __init__(self):
        self.points = []

    def report(self, progress):
        self.points.append(progress)


class CrashError(Exception):
    pass


class Crashing(Monitor):
    """Crashes at every nth checkpoint of an attempt, having written it as a file's bytes."""

    def __init__(self, every):
        self.every = every
        self.offered = 0
        self.file = None

    def checkpoint(self, state):
        self.offered += 1
        if self.offered % self.every == 0:
            self.file = safetensors.torch.save(state())
            raise CrashError

    def resume(self):
        return self.file and safetensors.torch.load(self.file)

    def survive(self, attempt):
        """Call `attempt` until it finishes."""
        for _ in range(50):
            try:
                return attempt()
            except CrashError:
                continue
        raise AssertionError("The attempts get no further.")
