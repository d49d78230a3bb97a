-- Loads the chunks that Python compiles. A file gives programs (one for Lua, one for each
-- behavior), which nodes have instances of, and can also be used as a module.

local budget = require("budget")
local failures = require("failures")
local kinds = require("kinds")
local params = require("params")
local platform = require("platform")
local safe_base = require("safe_base")
local sandbox = require("sandbox")
local top_level = require("top_level")

local programs = { by_id = {} }

local SUPPLIED_GLOBALS = 3 -- _G, node and params

local function set_of(names)
  local set = {}
  for _, name in ipairs(names) do
    set[name] = true
  end
  return set
end

local function note_defaults(globals, key, value)
  rawset(globals, key, value)
  local scope = top_level.scope
  if key == "defaults" and scope and scope.params and rawequal(scope.globals, globals) then
    params.fill_from_defaults(scope.instance, scope.code, scope, value)
  end
end

--- What makes a Lua file's functions for an instance. Lua 5.2 would give several instances the same
--- closure if it had the same upvalues, and a reload could not tell whose it was.
function programs.factory(chunk)
  local function new_factory()
    return (chunk(budget.steps, budget.exceeded, safe_base.pass, safe_base.writable))
  end
  return platform.has_jit and new_factory() or function(globals, locals, bound)
    return new_factory()(globals, locals, bound)
  end
end

local function run_chunk(file)
  local chunk, problem = load(file.lua, file.chunk, "t", {})
  if not chunk then
    local line = tonumber(problem:match(":(%d+): ")) or 1
    error(failures.new("syntax", problem, { { chunk = file.chunk, line = line } }))
  elseif file.language == "behavior" then
    return chunk(require)
  end
  return (programs.factory(chunk))
end

--- Python's description of a file, with its chunk loaded: `module` and each of `programs` is the
--- code that `definition.run` takes. Raises a failure for a chunk that Lua refuses.
function programs.load(file)
  local loaded = file.lua and run_chunk(file)
  local fallback = sandbox.fallback(set_of(file.hidden))
  local function complete(code)
    code.file, code.stem, code.language = file.file, file.stem, file.language
    code.chunk, code.functions, code.binds = file.chunk, file.functions, file.binds
    code.global_count, code.local_count = #code.variables + SUPPLIED_GLOBALS, #file.local_slots
    code.variables, code.local_slots = set_of(code.variables), set_of(file.local_slots)
    code.environment = kinds.lock("globals", { __index = fallback })
    code.defining = kinds.lock("globals", { __index = fallback, __newindex = note_defaults })
    return code
  end
  file.module = complete({ variables = file.variables, seeds = file.seeds })
  file.module.factory = loaded and (file.language == "lua" and loaded or loaded.module)
  for _, code in ipairs(file.programs) do
    code.plan = loaded and file.language == "behavior" and loaded.behaviors[code.name] or nil
    complete(code).factory = code.plan and code.plan.factory or loaded
    code.events = code.events and set_of(code.events)
  end
  file.lua = nil
  return file
end

local LASTING = { groups = true, seconds = true }

--- Makes `code` the current version of its program, which keeps its identity.
function programs.install(code)
  local program = programs.by_id[code.id] or { groups = {}, seconds = 0 }
  for key in pairs(program) do
    program[key] = LASTING[key] and program[key] or nil
  end
  for key, value in pairs(code) do
    program[key] = value
  end
  programs.by_id[code.id] = program
  return program
end

return programs
