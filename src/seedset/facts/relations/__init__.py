"""Relations that a user teaches: the passages to read, pairs as vectors, their likeness and their entailment."""
