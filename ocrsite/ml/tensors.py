"""Moving images between the stored form and the form that classifiers compute on."""

import numpy as np
import torch
from torch import Tensor

from ocrsite.ml.arrays import Pixels

Tensors = dict[str, Tensor]


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def keep_freed_memory() -> None:
    """Have glibc keep the memory that one training step frees for the next one.

    Otherwise it goes back to the system and is faulted in again, which takes a sixth of the time.
    Freeing one large block raises the threshold for that, up to 32 MiB: see mallopt(3).
    """
    torch.empty(31 * 2**20, dtype=torch.uint8)


def snapshot(tensors: Tensors) -> Tensors:
    """Copies that can be written to a file while the originals go on changing."""
    return {
        name: each.to("cpu", copy=True, memory_format=torch.contiguous_format)
        for name, each in tensors.items()
    }


def mixed_precision(device: torch.device, wanted: bool = True) -> torch.autocast:
    """A context that computes in bfloat16 on a device that does so natively, else in float32.

    bfloat16 has the range of float32, so gradients need no scaling.
    """
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.autocast(device.type, torch.bfloat16, enabled=wanted and native)


def to_tensor(images: Pixels, device: torch.device | None = None) -> Tensor:
    """(N, H, W) uint8 as a (N, 1, H, W) uint8 tensor; a read-only memory map is copied."""
    return torch.from_numpy(np.require(images, requirements=["C", "W"])).unsqueeze(1).to(device)


def to_unit(images: Tensor) -> Tensor:
    """uint8 images as float32 in [0, 1]."""
    return images.float().div_(255)


def as_float(inputs: Tensor) -> Tensor:
    """uint8 images as `to_unit` gives them; what is floating point already, unchanged."""
    return inputs if inputs.is_floating_point() else to_unit(inputs)


def to_pixels(images: Tensor) -> Pixels:
    """(N, 1, H, W) float32 in [0, 1] as (N, H, W) uint8."""
    return images.squeeze(1).mul(255).round_().clamp_(0, 255).byte().cpu().numpy()
