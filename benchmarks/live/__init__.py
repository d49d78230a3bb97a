"""What editing a running game costs: `python -m benchmarks.live`."""
