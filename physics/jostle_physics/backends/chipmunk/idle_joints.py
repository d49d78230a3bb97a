"""The game's own constraints, kept out of its space while neither of their bodies is dynamic.

The engine would divide by zero, and give NaN to both bodies, the space's static one included.
"""

import pymunk


def _can_act(constraint: pymunk.Constraint, space: pymunk.Space) -> bool:
    ends = (constraint.a, constraint.b)
    return any(end.body_type == pymunk.Body.DYNAMIC and end.space is space for end in ends)


class IdleJoints:
    def __init__(self, space: pymunk.Space) -> None:
        self._space = space
        self._idle: dict[pymunk.Constraint, None] = {}

    def add(self, constraint: pymunk.Constraint) -> None:
        """Put it in the space as soon as it can act."""
        if _can_act(constraint, self._space):
            self._idle.pop(constraint, None)
            if constraint not in self._space.constraints:
                self._space.add(constraint)
        else:
            self._idle[constraint] = None

    def review(self, body: pymunk.Body) -> None:
        """For a body that has a new type, or is back in the space."""
        for constraint in list(body.constraints):
            if constraint in self._idle:
                self.add(constraint)
            elif constraint in self._space.constraints and not _can_act(constraint, self._space):
                self._space.remove(constraint)
                self._idle[constraint] = None

    def forget(self, body: pymunk.Body) -> None:
        for constraint in list(body.constraints) if self._idle else ():
            self._idle.pop(constraint, None)
