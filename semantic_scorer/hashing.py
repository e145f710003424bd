"""Short content hashes that are the same on every machine."""

import hashlib
import json


def digest(value: object, length: int = 12) -> str:
    """Hash anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:length]
