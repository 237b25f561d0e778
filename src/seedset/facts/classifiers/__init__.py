"""Classifiers of the relation between two marked arguments of a sentence, trained on a user's labels."""
