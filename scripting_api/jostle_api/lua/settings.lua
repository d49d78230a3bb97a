-- What the host fixed at start-up: limits, the tick rate, the state table's columns, the builtins
-- and the hooks.

return require("bridge").ask("settings")
