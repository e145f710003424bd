"""Scripts that train the adapters in `models/`."""
