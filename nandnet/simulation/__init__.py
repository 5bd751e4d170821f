"""Evaluation: 64 rows to a word, on NumPy for small jobs and on native vector code for long ones."""
