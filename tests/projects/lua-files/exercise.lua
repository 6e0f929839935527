-- Goes through the compiler, the virtual machine, the collector and each standard library.

local function fibonacci(n) return n < 2 and n or fibonacci(n - 1) + fibonacci(n - 2) end
assert(fibonacci(20) == 6765)
assert(7 // 2 == 3 and -7 % 3 == 2 and 2 ^ 10 == 1024.0 and 5 & 3 | 8 ~ 1 == 9 and 1 << 62 >> 61 == 2)
assert(math.abs(math.sin(math.pi / 6) - 0.5) < 1e-12 and math.log(8, 2) == 3 and math.fmod(7.5, 2) == 1.5)

assert(("%5.2f|%-4d|%x|%q"):format(math.exp(1), 42, 255, "a\n") == ' 2.72|42  |ff|"a\\\n"')
assert(("one two three"):gsub("(%w+) (%w+)", "%2 %1"):upper():reverse() == "EERHT ENO OWT")
assert(select(2, string.unpack("<i3z", string.pack("<i3z", -2, "text"))) == "text")
assert(utf8.len("añ€") == 3 and utf8.char(0x20ac) == "€" and tonumber("0x1p4") == 16)

local numbers = {}
for index = 1, 5000 do numbers[index] = index * 7919 % 5003 end
table.sort(numbers, function(a, b) return a > b end)
for index = 2, #numbers do assert(numbers[index - 1] > numbers[index]) end
assert(table.concat(table.move({1, 2, 3}, 1, 3, 2), ",") == "1,1,2,3")

-- Errors and coroutines leave C functions by longjmp.
local squares = coroutine.wrap(function() for n = 1, 3 do pcall(coroutine.yield, n * n) end error("done", 0) end)
assert(squares() + squares() + squares() == 14 and select(2, pcall(squares)) == "done")
assert(select(2, xpcall(function() local _ = {} .. 1 end, debug.traceback)):find("concatenate"))
assert(select(2, load("x = = 1")):find("unexpected symbol"))
assert(load(string.dump(load("local a, b = ... return a * b")), "dumped", "b")(6, 7) == 42)

local closed, finalised = false, 0
do local _ <close> = setmetatable({}, {__close = function() closed = true end}) end
for _, mode in ipairs {"generational", "incremental"} do
    collectgarbage(mode)
    for index = 1, 2000 do setmetatable({("x"):rep(index)}, {__gc = function() finalised = finalised + 1 end}) end
    collectgarbage()
end
assert(closed and finalised >= 3999)

local file = io.tmpfile()
file:write(12.5, " line\n", "rest"):seek("set")
assert(table.concat({file:read("n", "l", "a")}, "|") == "12.5| line|rest" and file:close())
assert(os.date("!%F %T", 86400 * 365) == "1971-01-01 00:00:00")
print("passed")
