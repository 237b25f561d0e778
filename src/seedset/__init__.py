"""Grow lists of entities and find facts about them, with evidence, from your own documents."""
