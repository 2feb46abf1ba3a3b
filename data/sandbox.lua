-- Runs before a mod's scripts: takes away what the game's sandbox lacks, and builds the sf2 module.
---@type table, fun(name: string): function, fun(name: string): (string|boolean|nil), fun(name: string): any
local description, bind_api, resolve_missing, require_module = ...
local getmetatable, setmetatable, select, tostring, type = getmetatable, setmetatable, select, tostring, type

-- What rehearsal.lua and the host share with this file. `answer` is what any comparison with an unknown value gives.
local stage = {
  answer = false, touches = 0, field_values = {},
  globals = _G, math = math, setmetatable = setmetatable, concat = table.concat, ipairs = ipairs, pairs = pairs, type = type,
}

-- Stands for a value that only play can give: it can be indexed, called, joined and compared.
local behaviour = { charpipe_unknown = true }
---@return table
local function unknown()
  stage.touches = stage.touches + 1
  return setmetatable({}, behaviour)
end
for _, event in ipairs { "concat", "add", "sub", "mul", "div", "mod", "pow", "unm" } do
  behaviour["__" .. event] = unknown
end
function behaviour.__lt()
  stage.touches = stage.touches + 1
  return stage.answer
end
behaviour.__le = behaviour.__lt
-- Nothing equals an unknown value, so a field may be given one of the values that the script compares it with.
function behaviour.__index(_, key)
  local value = stage.field_values[key]
  if value == nil then return unknown() end
  return value
end
function behaviour.__len() return stage.answer and 1 or 0 end
function behaviour.__ipairs()
  return function(_, index) if index == 0 and stage.answer then return 1, unknown() end end, nil, 0
end

---@return boolean
local function has_unknown(...)
  for i = 1, stage.touches > 0 and select("#", ...) or 0 do
    if getmetatable((select(i, ...))) == behaviour then return true end
  end
  return false
end
-- These three would turn an unknown value into nil or an address. The locals keep their names in error messages.
local tonumber, format = tonumber, string.format
function _G.tonumber(...) return stage.touches > 0 and has_unknown(...) and unknown() or tonumber(...) end
function _G.tostring(...) return stage.touches > 0 and has_unknown(...) and unknown() or tostring(...) end
function string.format(...) return stage.touches > 0 and has_unknown(...) and unknown() or format(...) end
stage.has_unknown = has_unknown

local sf2, methods = {}, {}
---@param name string
---@return any
local function find(name)
  local space, member = name:match("([^.]+)%.?(.*)")
  return member == "" and sf2[space] or sf2[space][member]
end

---@param members table
---@param prefix string
---@return table
local function namespace(members, prefix)
  return setmetatable(members, {
    __index = function(_, key)
      local meant = resolve_missing(prefix .. tostring(key))
      return meant == true and unknown() or meant and find(meant)
    end,
  })
end

for space, members in pairs(description.constants) do sf2[space] = namespace(members, space .. ".") end
for _, name in ipairs(description.functions) do
  local space, mark, member = name:match("(.-)([.:])(.+)")
  if mark == ":" then
    methods[name] = bind_api(name)
  else
    sf2[space] = sf2[space] or namespace({}, space .. ".")
    sf2[space][member] = bind_api(name)
  end
end
namespace(sf2, "")

-- An object's fields are not known, so a name that is no method of it is judged only if it is called.
local members = setmetatable({}, { __mode = "k" })
function behaviour.__call(self, ...)
  local meant = members[self] and resolve_missing(members[self])
  if type(meant) == "string" then return (methods[meant](...)) end
  return unknown()
end

---@param kind string An object that has methods, or empty.
---@return table
function stage.made_up(kind)
  if kind == "" then return unknown() end
  stage.touches = stage.touches + 1
  return setmetatable({}, {
    charpipe_unknown = true,
    charpipe_object = true,
    __index = function(_, key)
      local name = kind .. ":" .. tostring(key)
      if name == "fighter:opponent" then return stage.made_up("opponent") end
      local member = methods[name] or unknown()
      if not methods[name] then members[member] = name end
      return member
    end,
  })
end

require, unpack, pack, _MOONSHARP = require_module, table.unpack, table.pack, {}
print = function() end
string.dump = nil
local absent = "pcall xpcall setmetatable getmetatable rawget rawset rawequal rawlen load loadstring loadfile dofile"
for name in absent:gmatch("%S+") do _G[name] = nil end
return sf2, stage
