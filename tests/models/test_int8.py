import pytest
import torch
from torch.nn import functional as F

from seedset.models.int8 import Int8Linear


@pytest.mark.skipif(not torch.cpu.get_capabilities().get("avx2"), reason="Only x86 CPUs multiply in bytes.")
def test_each_row_is_close_to_float32_whatever_its_size():
    torch.manual_seed(0)
    weight, bias, x = torch.randn(48, 384), torch.zeros(48), torch.randn(1, 5, 384)
    x[0, 0], x[0, 1], x[0, 2] = 0, 1000 * x[0, 1], weight[0].sign()  # The last makes the largest products.
    exact = F.linear(x, weight, bias)
    assert ((Int8Linear(weight, bias)(x) - exact).norm(dim=-1) <= 0.03 * exact.norm(dim=-1) + 1e-6).all()
