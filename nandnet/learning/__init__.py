"""Learning from examples: the perceptron rule, gradient descent, and the way back to an exact network."""

from nandnet.learning.hardening import harden, soften
from nandnet.learning.learner import learn
from nandnet.learning.options import LearnOptions
from nandnet.learning.result import Learned

__all__ = ["LearnOptions", "Learned", "harden", "learn", "soften"]
