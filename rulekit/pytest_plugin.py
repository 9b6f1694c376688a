"""A pytest plugin that collects the tests in `.rules` files."""
