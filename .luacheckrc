-- The runtime runs on LuaJIT and on Lua 5.2, and picks between their libraries as it starts.
std = "luajit+lua52"
max_line_length = 100
codes = true

-- These run as scripts do, among the builtins. `jostle check` knows which globals they may read.
files["host/jostle"] = { allow_defined_top = true, ignore = { "113", "131" } }
