"""What scripts see: the builtins, the Lua VM and its sandbox."""
