"""Finding what is said, written and shown, with the models of the extra `recognise`."""

import os

# ONNX Runtime reports its use to its makers, unless it is told not to before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
