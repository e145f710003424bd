"""Files to records: cases, predictions and labels."""
