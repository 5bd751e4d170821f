"""Simulated annealing on NAND gates, written in Python and compiled by numba.

`native` compiles it, `walk` is its main loop, and `run` is the way in from ordinary Python.
"""
