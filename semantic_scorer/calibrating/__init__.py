"""Fitting calibrations to labels, and measuring agreement with them."""
