"""Answer text to a decision and statements."""
