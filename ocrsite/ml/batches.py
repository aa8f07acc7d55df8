"""Arithmetic over more rows than fit in memory, or in cache, at once."""

import math
from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor

from ocrsite.ml.tensors import as_float

VALUES_AT_ONCE = 256 * 28 * 28
GPU_APPETITE = 16
WORTH_A_KERNEL = 2**21
"""Multiplications below which oneDNN takes longer to compile a kernel than it saves."""


def at_once(values: int, inputs: Tensor) -> int:
    """`values` suits a CPU's cache. A GPU needs more to be kept busy."""
    return values * GPU_APPETITE if inputs.is_cuda else values


@torch.no_grad()
def in_batches(
    function: Callable[[Tensor], Tensor], inputs: Tensor, values: int = VALUES_AT_ONCE
) -> Tensor:
    """`function` over uint8 or float `inputs`, which it gets as floats, about `values` at once."""
    batch = max(1, at_once(values, inputs) // math.prod(inputs.shape[1:]))
    first = function(as_float(inputs[:batch]))
    results = first.new_empty(len(inputs), *first.shape[1:])
    results[:batch] = first
    for start in range(batch, len(inputs), batch):
        results[start : start + batch] = function(as_float(inputs[start : start + batch]))
    return results


def products(rows: Tensor, others: Tensor, bias: Tensor | None = None) -> Tensor:
    """`rows @ others.T + bias`, as (N, M). It is fastest where `others` are the fewer.

    Put as a 1×1 convolution over one row of pixels it runs in oneDNN, which on AMD processors is
    two or three times as fast as MKL. Without a stride, a single thread would not take that path.
    """
    if rows.is_cuda or rows.numel() * len(others) < WORTH_A_KERNEL:
        return F.linear(rows, others, bias)
    picture = rows[None, None].permute(0, 3, 1, 2)
    return F.conv2d(picture, others[:, :, None, None], bias, stride=(2, 1))[0, :, 0].T
