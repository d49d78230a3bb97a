-- Run once in a fresh VM. Returns the one function through which Python enters the runtime.
--
-- The arguments are all the Python objects that Lua ever holds. They stay referenced for good,
-- because lupa can mix up Python objects that Lua's collector frees.

local source_of, call_python = ...

package.path, package.cpath = "", ""
package.loaded.python_side = { source_of = source_of, call = call_python, select(3, ...) }

local searchers = package.searchers or package.loaders
searchers[2] = function(name)
  local source = source_of(name)
  return source and assert(load(source, "=jostle/" .. name, "t"))
end

return require("entries")
