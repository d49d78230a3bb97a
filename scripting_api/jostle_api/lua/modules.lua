-- `require` and `use`: each module runs once a world.

local bridge = require("bridge")
local builtins = require("builtins")
local definition = require("definition")
local failures = require("failures")
local kinds = require("kinds")
local programs = require("programs")
local scripts = require("scripts")
local shared = require("sandbox").shared
local snapshot = require("snapshot")
local top_level = require("top_level")

local LIBRARIES = require("safe_libraries")

local modules = {
  loaded = {}, -- path → module
  users = {}, -- path → the files whose top level asked for it
  -- While a reload is tried out: its files, and the fresh copies of modules that have run for it.
  trial = nil,
}

local paths = {} -- the name as a script wrote it → path
local loading = {}
local BOUND = builtins.bound_to(nil)

local function code_of(path)
  local file = modules.trial and modules.trial.files[path]
  local module = modules.loaded[path]
  if file or module then
    return file and file.module or module.program
  end
  file = bridge.ask("module_file", path)
  if file.fault then
    local frames = failures.frames()
    table.insert(frames, 1, file.fault)
    error(failures.new(file.fault.code, file.fault.message, frames))
  end
  return programs.load(file).module
end

local function run(path)
  if loading[path] then
    error(("%s is required while it is still loading: files require each other"):format(path), 0)
  end
  local code = code_of(path)
  local module = modules.loaded[path]
    or { program = code, bound = BOUND, seed_a = code.seeds[1], seed_b = code.seeds[2] }
  loading[path] = true
  local returned, scope, failure = pcall(definition.run, module, code)
  loading[path] = nil
  if not (returned and scope) then
    error(returned and failure or scope, 0)
  end
  snapshot.mark_module_owned(scope.origin)
  return module, scope
end

local function result_of(holder)
  local result = holder.locals[definition.RESULT]
  return result == nil or result
end

--- The value of the module at a path that the host has resolved.
function modules.require(path)
  local trial, user = modules.trial, top_level.scope
  if user then
    modules.users[path] = modules.users[path] or {}
    modules.users[path][user.code.file] = true
  end
  -- New code must not reach a live module before it is accepted, even one that did not change.
  if trial and not trial.scopes[path] then
    local _, scope = run(path)
    trial.scopes[path], trial.order[#trial.order + 1] = scope, scope
  elseif not trial and not modules.loaded[path] then
    local module, scope = run(path)
    definition.accept(module, scope)
    modules.loaded[path] = module
  end
  return (result_of(trial and trial.scopes[path] or modules.loaded[path]))
end

local views = {}

-- A behavior file's fns take and give lists and maps. They are looked up at each use, to follow
-- reloads.
local function view_for_lua(path)
  views[path] = views[path] or setmetatable({}, kinds.define("record", {
    __index = function(_, key)
      return (scripts.convert(modules.require(path)[key], "lua"))
    end,
    __newindex = function()
      error(path .. " cannot be changed from Lua", 0)
    end,
  }))
  return views[path]
end

function shared.require(name)
  if type(name) ~= "string" then
    kinds.refuse("require", "name", "text", name)
  elseif LIBRARIES[name] then
    return shared[name]
  end
  local user = top_level.scope
  paths[name] = paths[name] or bridge.ask("locate_module", name, user and user.code.file)
  local value = modules.require(paths[name])
  return paths[name]:lower():find("%.behavior$") and view_for_lua(paths[name]) or value
end

return modules
