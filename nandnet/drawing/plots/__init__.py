"""Figures with axes: `chart` draws the axes, `regions` finds where a neuron fires, and `plane` shows it."""
