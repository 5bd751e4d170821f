"""Running a BitProgram on many rows. `evaluator` chooses among three back ends."""
