"""Whether a rationale makes a point: the strict and the semantic matcher."""
