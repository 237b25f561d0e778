"""Finding facts about entities."""
