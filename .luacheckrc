-- The runtime runs on LuaJIT and on Lua 5.2, and picks between their libraries as it starts.
std = "luajit+lua52"
max_line_length = 100
codes = true
