"""The passage encoder: one reading of a passage gives its names, their coreference and a vector for every pair."""
