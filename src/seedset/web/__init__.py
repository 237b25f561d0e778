"""The review page: a thin client of the Python API, served to this computer alone."""
