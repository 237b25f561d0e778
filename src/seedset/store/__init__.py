"""The workspace file. All SQL is in this package."""
