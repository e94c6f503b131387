"""Pictures, words and a report of any stage's result. This package alone uses matplotlib."""
