"""What users ask for, from a source to a result: compile, verify and grade."""
