"""bf16 convolutions on a CPU that keep their pace when something else is running.

oneDNN's threads spin at barriers while they compute a bf16 kernel's gradient, whatever OpenMP's wait policy is, so one
that loses its core stalls the rest: beside one busy process a ResNet18 fell to a tenth of its rate. Here each thread
computes the gradient of some of the filters by itself.
"""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import torch
from threadpoolctl import threadpool_limits
from torch import Tensor, nn

FEWEST_FILTERS = 32  # for one thread; oneDNN works on blocks of 16, and fewer repeat too much work on the input


def avoid_barriers(network: nn.Module) -> None:
    """Make the plain convolutions of `network` share out their gradients. Their weights and names stay as they are."""
    for layer in network.modules():
        if type(layer) is nn.Conv2d and layer.groups == 1 and layer.padding_mode == "zeros":
            layer.__class__ = _Conv2d


class _Conv2d(nn.Conv2d):
    def forward(self, features: Tensor) -> Tensor:
        is_bf16_on_cpu = features.is_cpu and torch.is_autocast_enabled("cpu")
        if not (is_bf16_on_cpu and torch.is_grad_enabled()) or isinstance(self.padding, str):
            return super().forward(features)
        kind, geometry = torch.get_autocast_dtype("cpu"), (self.stride, self.padding, self.dilation)
        output = _Convolution.apply(features.to(kind), self.weight.to(kind), geometry)
        return output if self.bias is None else output + self.bias.to(kind)[:, None, None]


class _Convolution(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, features: Tensor, kernel: Tensor, geometry: tuple[Any, ...]) -> Tensor:
        context.save_for_backward(features, kernel)
        context.geometry = geometry
        return torch.conv2d(features, kernel, None, *geometry)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, Tensor | None, None]:
        features, kernel = context.saved_tensors

        def gradients(of_output: Tensor, filters: Tensor, wanted: list[bool]) -> Any:
            arguments = (of_output, features, filters, None, *context.geometry, False, [0, 0], 1, wanted)
            with torch.no_grad():
                return torch.ops.aten.convolution_backward(*arguments)

        def of_filters(of_output: Tensor, filters: Tensor) -> Tensor:
            return gradients(of_output, filters, [False, True, False])[1]

        of_features = of_kernel = None
        if context.needs_input_grad[0]:
            of_features = gradients(gradient, kernel, [True, False, False])[0]
        if context.needs_input_grad[1]:
            threads = torch.get_num_threads()
            shares = max(1, min(threads, len(kernel) // FEWEST_FILTERS))
            pool = _single_threads(threads, os.getpid())
            of_kernel = torch.cat(list(pool.map(of_filters, gradient.chunk(shares, 1), kernel.chunk(shares))))
        return of_features, of_kernel, None


@cache
def _single_threads(count: int, process: int) -> ThreadPoolExecutor:
    """Threads that start no OpenMP threads of their own. A forked `process` needs a pool of its own."""

    def go_alone() -> None:
        torch.get_num_threads()  # torch sets a thread's count on first use, which would undo the next line
        threadpool_limits(1, "openmp")

    return ThreadPoolExecutor(count, initializer=go_alone)
