"""Running the models. Only this package imports torch or onnxruntime."""

import os

# ONNX Runtime reports its use over the network unless this is set before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
