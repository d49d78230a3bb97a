"""Tolerances that the back ends share, so that a scene means the same on each."""

from typing import Final

# The cosine of the widest angle between a contact's normal and a one-way collider's blocking side.
LEAST_FACING: Final = 0.1
# A goal that is nearer than this, in metres or radians, is where a gliding body is already.
THERE: Final = 1e-9
