"""Running the models. Only this package imports torch or onnxruntime."""
