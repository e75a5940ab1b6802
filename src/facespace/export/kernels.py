"""A convolution and its normalisation as whole numbers."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from facespace.export.calibrate import Levels

PEAK = 63  # of a kernel. An x86 CPU without VNNI adds two products in 16 bits, which a higher peak could overflow
LARGEST_BIAS = 2**30  # leaves a 32-bit sum room for the products
DAMPING = 0.02  # of the covariance, as a share of its diagonal; GPTQ uses 0.01
PACKED_PIXELS = 4
TO_PLANES, TO_PIXELS = (0, 3, 1, 2), (0, 2, 3, 1)


@dataclass(frozen=True)
class IntegerKernel:
    """The float kernel is about `levels * rows / columns`. `steps` and `bias` are ONNX's, for each filter."""

    levels: np.ndarray
    rows: np.ndarray
    columns: np.ndarray
    steps: np.ndarray
    bias: np.ndarray


def integer_kernel(
    kernel: np.ndarray, gain: np.ndarray, shift: np.ndarray, before: Levels, after: Levels
) -> IntegerKernel:
    """`gain * convolution + shift`, from features stored as `before` to features stored as `after`."""
    by_input = (-1, kernel.shape[1], 1, 1)  # the shape of a value for each input channel, depthwise or not
    columns = before.widths.reshape(by_input)
    widened = kernel * columns
    row_steps = np.maximum(np.abs(widened).max((1, 2, 3)) / PEAK, 1e-12)
    row_steps = row_steps * np.where(gain < 0, -1, 1)  # ONNX's steps are positive, so the levels carry the gain's sign
    rows = row_steps[:, None, None, None]
    levels = _rounded(widened / rows, before)

    rounding_error = levels * rows / columns - kernel
    drift = (rounding_error * before.means.reshape(by_input)).sum((1, 2, 3))  # what it adds to each filter's mean
    bias = (shift - gain * drift) / after.widths
    least_steps = np.abs(bias) / before.step / LARGEST_BIAS + 1e-20  # a dead filter's own step is next to nothing
    steps = np.maximum(row_steps * gain / after.widths, least_steps)
    whole_bias = np.rint(bias / steps / before.step).astype(np.int32)
    return IntegerKernel(levels.astype(np.int8), rows, columns, steps.astype(np.float32), whole_bias)


def _rounded(kernel: np.ndarray, inputs: Levels) -> np.ndarray:
    """Whole numbers, an input channel at a time, with each error made up for in the later channels that vary with it.

    This is the method of GPTQ (Frantar, Ashkboos, Hoefler and Alistarh, 2023).
    """
    if kernel.shape[1] == 1:
        return np.rint(kernel)
    covariance = inputs.covariance / np.outer(inputs.widths, inputs.widths)
    damped = covariance + (DAMPING * covariance.diagonal().mean() + 1e-6) * np.eye(len(covariance))
    upper = np.linalg.cholesky(np.linalg.inv(damped), upper=True)
    shares = (upper / upper.diagonal()[:, None]).astype(np.float32)  # of an earlier channel's error, for a later one
    by_channel = np.moveaxis(kernel, 1, 0)
    levels = by_channel.reshape(len(by_channel), -1).astype(np.float32)
    errors = np.zeros_like(levels)
    for channel, values in enumerate(levels):
        wanted = values - shares[:channel, channel] @ errors[:channel]
        levels[channel] = np.rint(wanted).clip(-PEAK, PEAK)
        errors[channel] = wanted - levels[channel]
    return np.moveaxis(levels.reshape(by_channel.shape), 0, 1)


def packed(kernel: IntegerKernel, pad: int) -> tuple[IntegerKernel, dict[str, Any]]:
    """A stride-2 stem for an image in which four pixels in a row are one of twelve channels, and its settings.

    ONNX Runtime is slow on three channels. Four pixels give two outputs, so there are two copies of each filter, the
    second shifted by the stride.
    """
    filters, _, side, _ = kernel.levels.shape
    starts = (PACKED_PIXELS - pad, PACKED_PIXELS - pad + 2)  # counted from the packed pixel before this one
    span = -(-(starts[1] + side) // PACKED_PIXELS)  # the packed pixels that the two copies cover
    width = span * PACKED_PIXELS
    copies = [np.pad(kernel.levels, [(0, 0), (0, 0), (0, 0), (start, width - side - start)]) for start in starts]
    by_pixel = np.vstack(copies).transpose(TO_PIXELS)
    levels = by_pixel.reshape(2 * filters, side, span, 3 * PACKED_PIXELS).transpose(TO_PLANES)
    doubled = replace(kernel, levels=levels, steps=np.tile(kernel.steps, 2), bias=np.tile(kernel.bias, 2))
    return doubled, {"strides": [2, 1], "pads": [pad, 1, pad, span - 2]}
