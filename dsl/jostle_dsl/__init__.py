"""The behavior language: grammar, syntax tree, checker and Lua emitter."""
