"""A fit made of several descents, shown as one run and resumed as one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from torch import Tensor, nn

from ocrsite.ml.progress import Monitor, Progress
from ocrsite.ml.tensors import Tensors, snapshot


@dataclass(frozen=True)
class Stage:
    """`run` trains some of a module under the monitor that it is given, and returns a result."""

    title: str
    steps: int
    run: Callable[[Monitor], Tensor]


def run_stages(module: nn.Module, stages: Sequence[Stage], monitor: Monitor) -> list[Tensor]:
    """Each stage's result, on the CPU. Those that a checkpoint has finished do not run again."""
    saved = monitor.resume() or {}
    if saved:
        module.load_state_dict(_under("module.", saved))
    results = [saved[f"result.{number}"] for number in range(len(_under("result.", saved)))]
    unfinished = _under("stage.", saved)

    def between_stages() -> Tensors:
        numbered = {f"result.{number}": result for number, result in enumerate(results)}
        return snapshot(module.state_dict(prefix="module.") | numbered)

    total = sum(stage.steps for stage in stages)
    for stage in stages[len(results) :]:
        before = sum(each.steps for each in stages[: len(results)])
        span = (before / total, (before + stage.steps) / total)
        results.append(
            stage.run(_StageMonitor(monitor, stage.title, span, between_stages, unfinished)).cpu()
        )
        unfinished = {}
    return results


@dataclass
class _StageMonitor(Monitor):
    outer: Monitor
    title: str
    span: tuple[float, float]
    outer_state: Callable[[], Tensors]
    saved: Tensors

    def report(self, progress: Progress) -> None:
        start, end = self.span
        fraction = start * (1 - progress.fraction) + end * progress.fraction
        self.outer.report(replace(progress, fraction=fraction, stage=self.title))

    def checkpoint(self, state: Callable[[], Tensors]) -> None:
        self.outer.checkpoint(
            lambda: self.outer_state() | {f"stage.{name}": each for name, each in state().items()}
        )

    def resume(self) -> Tensors | None:
        return self.saved or None


def _under(prefix: str, tensors: Tensors) -> Tensors:
    return {
        name.removeprefix(prefix): each for name, each in tensors.items() if name.startswith(prefix)
    }
