"""Patterns of words between two mentions: matching them, and learning more with Espresso."""
