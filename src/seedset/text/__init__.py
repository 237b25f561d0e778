"""Sentences, tokens, terms and dates in plain text."""
