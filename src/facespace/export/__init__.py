"""From a training's float weights to the model that the library runs: ONNX, integers, and the check against torch."""
