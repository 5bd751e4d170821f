"""Reading a plane back from a scene's shapes."""

import numpy as np
from matplotlib.path import Path

from nandnet.drawing.scene import Role, Stroke


def places(scene, points, panel=0):
    """Where points lie in a panel whose axes run from -0.5 to 1.5."""
    strokes = [each.points for each in scene.shapes if isinstance(each, Stroke) and each.role is Role.AXIS]
    frame = np.array([each for each in strokes if each[0] == each[-1]][panel])
    x, y = (np.asarray(points).T + 0.5) / 2
    return frame.real.min() + x * np.ptp(frame.real) + 1j * (frame.imag.max() - y * np.ptp(frame.imag))


def shaded(scene, points, panel=0):
    at = places(scene, points, panel)
    paths = [Path([(p.real, p.imag) for p in s.points]) for s in scene.shapes if s.role is Role.REGION]
    return np.any([path.contains_points(np.column_stack([at.real, at.imag])) for path in paths], axis=0)
