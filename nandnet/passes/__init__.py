"""Functions from one value to the next. Start with `perceptrons`, which is the lecture."""
