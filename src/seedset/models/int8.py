"""Linear layers in bytes, for x86 CPUs without bfloat16. They take about two thirds of float32's time."""

import torch
from torch import Tensor, nn

from seedset.models.device import device, fast_dtype

_WEIGHT_LIMIT = 63  # AVX2 adds two products in 16 bits, which weights of a whole byte would overflow.
_ZERO = 128


def bytes_are_faster() -> bool:
    x86 = torch.backends.mkldnn.is_available() and torch.cpu.get_capabilities().get("avx2")
    return bool(x86) and device().type == "cpu" and fast_dtype() == torch.float32


class Int8Linear(nn.Module):
    """Each output and each row of the input has its own scale, so that an outlying piece coarsens only itself."""

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        super().__init__()
        weight, self._bias = weight.detach(), bias.detach()
        scales = weight.abs().amax(1).clamp(min=1e-12) / _WEIGHT_LIMIT
        packed = torch.ops.onednn.qlinear_prepack((weight / scales[:, None]).round().to(torch.int8), None)
        self._weight = packed, scales, torch.zeros(len(weight), dtype=torch.int64)

    def forward(self, x: Tensor) -> Tensor:
        scales = x.abs().amax(-1, keepdim=True).clamp_(min=1e-12) / (_ZERO - 1)
        rounded = torch.addcdiv(torch.tensor(_ZERO + 0.5), x, scales).to(torch.uint8)
        sums = torch.ops.onednn.qlinear_pointwise(
            rounded, 1.0, _ZERO, *self._weight, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return torch.addcmul(self._bias, sums, scales)
