"""Run the named groups, or all, and print one Markdown table."""

import contextlib
import importlib
import sys
import tempfile

import facespace  # noqa: F401 (turns telemetry off before any peer imports ONNX Runtime)

GROUPS = (
    "landmarks", "evaluating", "labels", "editor", "morphing", "shapes", "eigenfaces", "identify", "chernoff", "stages"
)  # fmt: skip

print("| Job | Through | Time | Peak memory | Peer | Peer's time | Speed-up |\n|---|---|--:|--:|---|--:|--:|")
for name in sys.argv[1:] or GROUPS:
    group = importlib.import_module(f"benchmarks.{name}")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        group.run()
