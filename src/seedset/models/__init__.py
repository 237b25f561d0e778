"""Hub models, shipped weights and the device that runs them."""
