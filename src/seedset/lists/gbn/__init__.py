"""The Global Bootstrapping Network (Yan, Han, He and Sun 2020). Equation numbers are that paper's."""
