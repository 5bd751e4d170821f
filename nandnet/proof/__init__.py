"""Deciding whether two circuits or networks compute the same function."""
