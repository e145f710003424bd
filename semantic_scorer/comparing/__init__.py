"""What can be worked out from finished results, with no new inference."""
