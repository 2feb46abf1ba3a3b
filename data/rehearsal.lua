-- Runs after a mod has loaded: makes up the events that its callbacks are tried on.
---@type table, table[], fun(name: string), fun(owner: string, name: string, known: string)
local stage, own_actions, note_global, note_field = ...
local setmetatable = stage.setmetatable
-- A mod may have replaced any global.
local concat, ipairs, pairs, type = stage.concat, stage.ipairs, stage.pairs, stage.type

setmetatable(stage.globals, { __index = function(_, name) if type(name) == "string" then note_global(name) end end })
for name, plain in pairs(stage.math) do
  if type(plain) == "function" then
    stage.math[name] = function(...)
      if stage.has_unknown(...) then return stage.made_up("") end
      return plain(...)
    end
  end
end

-- Gives a table whose fields are `names`, of which some may be nil. Reading any other is reported.
---@param owner string
---@param names string[]
---@return fun(fields: table): table
local function shape(owner, names)
  local known = {}
  for _, name in ipairs(names) do known[name] = true end
  local watch = {
    __index = function(_, name)
      if type(name) == "string" and not known[name] then note_field(owner, name, concat(names, " ")) end
    end,
  }
  return function(fields) return setmetatable(fields, watch) end
end

local event = shape("event", { "frame", "seconds", "self", "opponent", "back_wall_distance", "actions" })
local fighter = shape("fighter", { "health", "max_health", "health_bars", "position", "animation" })
local position = shape("position", { "x", "y", "z" })
local animation = shape("animation", { "name", "type", "facing", "intervals" })
local interval = shape("interval", { "name", "type" })
local action = shape("action", { "name", "type", "priority", "inputs", "timing" })
local input = shape("input", { "control", "press" })
local timing = shape("timing", { "first_sample", "last_sample", "mid_frames", "nominal_frames", "nominal_seconds", "looped" })

local doings = {
  { "IdleStance", "move", "", "block" }, { "HighPunch", "attack", "", "attack" },
  { "StepForward", "move", "SemiUninterrupt", "none" }, { "FrontKick", "attack", "Uninterrupt", "none" },
}

---@return table
local function fighter_at(x, health, doing, facing)
  return fighter {
    health = health, max_health = 1, health_bars = 1, position = position { x = x, y = 100, z = 0 },
    animation = doing and animation {
      name = doing[1], type = doing[2], facing = facing, intervals = { interval { name = doing[3], type = doing[4] } },
    },
  }
end

---@return table
local function action_of(move, has_timing)
  local inputs = {}
  for i, key in ipairs(move.inputs) do inputs[i] = input { control = key.control, press = key.press } end
  return action {
    name = move.name, type = move.type, priority = move.priority, inputs = inputs,
    timing = has_timing and timing {
      first_sample = 1, last_sample = 12, mid_frames = 2, nominal_frames = 36, nominal_seconds = 0.6, looped = false,
    } or nil,
  }
end

-- The nth moment of a fight. Distances, health and what the two are doing go round in cycles of different lengths.
---@param lacks string What the game may leave out, and here does: opponent, animation, timing, actions or wall.
---@return table
function stage.decision(n, lacks)
  local distances, healths = { 150, 60, 230, 110, 420, 300, 800 }, { 1, 0.8, 0.5, 0.25, 0.05 }
  local facing, actions = n % 2 == 0 and 1 or -1, {}
  for i, move in ipairs(lacks ~= "actions" and own_actions or {}) do
    if n % 3 ~= 2 or (i + n) % 2 == 0 then actions[#actions + 1] = action_of(move, lacks ~= "timing") end
  end
  local is_animated = lacks ~= "animation" or nil
  return event {
    frame = 78 * n, seconds = 1.3 * n, actions = actions,
    back_wall_distance = lacks ~= "wall" and (n % 4) * 190 + 20 or nil,
    self = fighter_at(0, healths[n % 5 + 1], is_animated and doings[n % 3 == 0 and 3 or 1], facing),
    opponent = lacks ~= "opponent"
        and fighter_at(facing * distances[n % 7 + 1], healths[(n + n) % 5 + 1], is_animated and doings[n % 4 + 1], -facing)
        or nil,
  }
end
