"""Scoring runs against gold answers."""
