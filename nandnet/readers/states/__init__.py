"""Machines whose states have names. `kiss` and `sheet` find the `transitions`, which become logic."""
