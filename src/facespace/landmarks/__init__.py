"""Finding faces and their points with ONNX Runtime."""
