"""Growing lists of entities from seeds."""
