-- Runs before a mod's scripts: takes away what the game's sandbox lacks, and builds the sf2 module.
---@type table, fun(name: string): function, fun(name: string), fun(name: string): any
local description, bind_api, note_unmodelled, require_module = ...
local getmetatable, setmetatable, select, tostring = getmetatable, setmetatable, select, tostring

-- Stands for anything that charpipe does not model: it can be indexed, called, joined and compared.
local behaviour = { charpipe_unknown = true }
---@return table
local function unknown() return setmetatable({}, behaviour) end
for _, event in ipairs { "index", "call", "concat", "add", "sub", "mul", "div", "mod", "pow", "unm" } do
  behaviour["__" .. event] = unknown
end
function behaviour.__lt() return false end
function behaviour.__le() return false end

-- These three would turn an unknown value into nil or an address. The locals keep their names in error messages.
local tonumber, format, any_unknown = tonumber, string.format, false
---@return boolean
local function has_unknown(...)
  for i = 1, select("#", ...) do
    if getmetatable((select(i, ...))) == behaviour then return true end
  end
  return false
end
function _G.tonumber(...) return any_unknown and has_unknown(...) and unknown() or tonumber(...) end
function _G.tostring(...) return any_unknown and has_unknown(...) and unknown() or tostring(...) end
function string.format(...) return any_unknown and has_unknown(...) and unknown() or format(...) end

---@param members table
---@param prefix string
---@return table
local function namespace(members, prefix)
  return setmetatable(members, {
    __index = function(_, key)
      local name = prefix .. tostring(key)
      note_unmodelled(name)
      any_unknown = true
      return unknown()
    end,
  })
end

local sf2 = {}
for space, members in pairs(description.constants) do sf2[space] = namespace(members, space .. ".") end
for _, name in ipairs(description.functions) do
  local space, member = name:match("(.-)%.(.+)")
  sf2[space] = sf2[space] or namespace({}, space .. ".")
  sf2[space][member] = bind_api(name)
end
namespace(sf2, "")

require, unpack, pack, _MOONSHARP = require_module, table.unpack, table.pack, {}
print = function() end
string.dump = nil
local absent = "pcall xpcall setmetatable getmetatable rawget rawset rawequal rawlen load loadstring loadfile dofile"
for name in absent:gmatch("%S+") do _G[name] = nil end
return sf2
