"""Circuits from Python itself: functions run on words, SymPy expressions and arrays of truth values."""
