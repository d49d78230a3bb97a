"""Records a run, and plays it again.

`actions` marks what Python can do to a world. A `Recorder` writes each such call as a step of a
`logfile`, and a `Player` makes the calls again, for `replay` and for `rewind`.
"""
