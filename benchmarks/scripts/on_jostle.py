"""The workload on Jostle, with every check and limit on. Takes the language and the VM."""

import sys

from benchmarks.scripts import new_host, poses
from benchmarks.traces import watch_traces
from benchmarks.workload import Size, print_sample


def main(language: str, vm: str) -> None:
    size = Size.from_arguments()
    with new_host(size.count, language, vm) as host:
        print_sample(size, host.step, lambda: poses(host), watch_traces(host))


if __name__ == "__main__":
    main(*sys.argv[1:3])
