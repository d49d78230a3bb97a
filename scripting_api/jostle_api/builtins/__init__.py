"""The builtins, a module for each topic. Each is found without being listed."""
