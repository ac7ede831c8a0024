-- The fixed input of Lua. It prints nothing that depends on an address.
local state = 1
local function random(limit)
  state = (state * 1103515245 + 12345) % 2147483648
  return state // 256 % limit + 1
end

local function fibonacci(n) return n < 2 and n or fibonacci(n - 1) + fibonacci(n - 2) end
print(fibonacci(19), 7 // -2, 7 % -3, 2 ^ 0.5, 1 << 62 >> 3 ~ 5, math.tointeger(3.0))

local words = {}
for index = 1, 1500 do
  words[index] = string.char(96 + random(26)):rep(random(4)) .. random(500)
end
table.sort(words, function(a, b) return #a < #b or #a == #b and a < b end)
local text, counts = table.concat(words, " "), {}
for letters, digits in text:gmatch("(%a+)(%d+)") do
  counts[letters] = (counts[letters] or 0) + tonumber(digits)
end
print(#text, counts.a, counts.zz, select(2, text:gsub("%f[%d]1%d", "<%0>")), text:sub(-30):upper())

local Vector = {}
Vector.__index = Vector
Vector.__add = function(a, b) return setmetatable({ x = a.x + b.x, y = a.y + b.y * 0.5 }, Vector) end
Vector.__tostring = function(v) return ("(%d, %.4f)"):format(v.x, v.y) end
local sum = setmetatable({ x = 0, y = 0 }, Vector)
for index = 1, 3000 do sum = sum + { x = random(9), y = math.sqrt(index) } end
print(sum)

local primes = coroutine.wrap(function()
  local composite = {}
  for n = 2, math.huge do
    n = math.floor(n)
    if not composite[n] then
      coroutine.yield(n)
      for multiple = n * n, 6000, n do composite[multiple] = true end
    end
  end
end)
for _ = 1, 600 do primes() end
print(primes())

local total = 0
for index = 1, 60 do
  local source = ("local a, b = ... for i = 1, %d do a, b = b, (a * 3 + b) & 0xffff end return b"):format(index)
  total = total + load(string.dump(load(source)), "chunk", "b")(index, 1)
end
print(total, pcall(error, "expected", 0))
print(load("x = = 1", "=bad"))
print(string.unpack("<i3dz", string.pack("<i3dz", -70000, 0.1, "end")))
print(utf8.len(utf8.char(72, 228, 8364, 128512)), ("%q %5.2s %x"):format(1 / 3, "abc", 48879))
collectgarbage()
