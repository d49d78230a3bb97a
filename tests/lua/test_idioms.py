"""Everyday Lua gives the same answers on both VMs."""

import pytest

IDIOMS = {
    "local C = {} C.__index = C function C:f() return self.n end "
    "local D = setmetatable({}, C) D.__index = D log(setmetatable({n = 2}, D):f())": "2",
    "log(setmetatable({}, {__call = function(_, n) return n end})(3))": "3",
    "log(setmetatable({}, {__tostring = function() return 'me' end}))": "me",
    "local f = coroutine.wrap(function() for i = 1, 2 do "
    "coroutine.yield(spawn('coin', i, 9)) end end) log(f().x, f().x)": "1 2",
    "local f = coroutine.wrap(function() pcall(coroutine.yield, 1) return 2 end) "
    "log(f(), f())": "1 2",
    "local fs = {} for i = 1, 2 do fs[i] = function() return i end end "
    "log(fs[1](), fs[2]())": "1 2",
    "local function f(...) return select('#', ...), ... end log(f(unpack({1, 2})))": "2 1 2",
    "log(('a,b'):upper():gsub(',', '-'))": "A-B 1",
    "log(('%5.2f %d %s'):format(1.5, 3, vec2(1, 2)), ('x'):rep(2))": " 1.50 3 (1, 2, 0) xx",
    "log(('%d %02d'):format(2.7, 61 / 60))": "2 01",
    "log(('%s %s %s'):format(nil, true, box))": "nil true box",
    "local t = {} log(('%s'):format(t) == tostring(t))": "true",
    "log(('%s'):format(print) == tostring(print))": "true",
    "log('at ' .. box.position .. ' ' .. 10 / 2 .. ' ' .. box)": "at (4, 0, 0) 5 box",
    "local t = {3, 1, 2} table.sort(t) table.remove(t, 1) log(table.concat(t, '+'))": "2+3",
    "local t = {1} table.insert(t, 3, 9) log(table.remove(t, 7), t[3])": "nil 9",
    "log((select(2, pcall(string.rep)):find('jostle')))": "nil",
    "local t = {} log(table.remove(t), #t)": "nil 0",
    "local s = '' for i = 1, 3 do if i == 2 then goto skip end s ..= i ::skip:: end log(s)": "13",
    "log(bit.band(6, 3), bit.bnot(0), bit.lshift(1, 31), bit.tohex(255, 2))": "2 -1 -2147483648 ff",
    "log(pcall(error, 'x')) log(xpcall(error, string.upper, 'y'))": "false x | false Y",
    "log(io, os, debug, ffi, jit, python, load, loadstring, getfenv, string.dump)": "nil " * 9
    + "nil",
    "local s = '' for k in pairs({1, 2, b = 1, a = 1, [9] = 1, [-1] = 1, [true] = 1, [far] = 1, "
    "[box] = 1}) do s ..= tostring(k) .. ',' end log(s)": "1,2,-1,9,a,b,true,box,far,",
    "local t = {a = 1, b = 2, 3} for k in pairs(t) do t[k] = nil end log(next(t))": "nil nil",
    "local t = {b = 1, a = 2} log(next(t)) log(next(t, 'a'))": "a 2 | b 1",
    "math.randomseed(4) local a = math.random() math.randomseed(4) log(a == math.random())": "true",
    "local t = {{1}, 2} t[1][1], t[2] = t[2], 7 t[2] *= 2 log(t)": "{{2}, 14}",
    "log(('%08x %X %d%%'):format(-1, -255.5, -2))": "ffffffffffffffff FFFFFFFFFFFFFF01 -2%",
    "log(('%5.1f|%-4s|%g'):format(0 / 0, 0 / 0, -(0 / 0)))": "  nan|nan |nan",
    "for _, v in ipairs(setmetatable({1}, {__ipairs = error})) do log(v) end": "1",
    "log(select(2, pcall(assert, false, {code = 7})).code, assert(1, 2))": "7 1 2",
    "log(xpcall(error, function() error('second', 0) end, 'first'))": "false second",
    "log(require('bit').band(6, 3), require('math') == math)": "2 true",
    "function table.first() end local n = 0 for _, f in pairs(table) do "
    "if f == table.insert or f == table.first then n += 1 end end log(n)": "2",
    "log(math.random(3, 3), math.random(1))": "3 1",
    "log(vec2(1, 2) + vec3(1, 1, 1), vec2(1, 2) - vec2(1, 1))": "(2, 3, 1) (0, 1, 0)",
    "log(-vec2(1, 0))": "(-1, 0, 0)",
    "log(2 * vec2(1, 2) / 4, vec2(1, 2) == vec3(1, 2, 0), vec2() == 0)": "(0.5, 1, 0) true false",
    "local v = vec2(3, 4) log(v:length(), v:dot(v), v:normalized())": "5 25 (0.6, 0.8, 0)",
    "log(vec3():normalized(), vec2(1, 0):cross(vec2(0, 1)))": "(0, 0, 0) (0, 0, 1)",
    "log(vec3():lerp(vec2(2, 4), 0.5), vec3():distance(vec2(3, 4)))": "(1, 2, 0) 5",
}


@pytest.mark.parametrize("code", IDIOMS)
def test_an_idiom(logged, code):
    assert logged(code) == IDIOMS[code]


def test_a_variable_may_take_a_builtins_name(game):
    host = game.run("function fixed_update() count = (count or 0) + 1 end", ticks=2)
    assert host.find("a").script("s").state == {"count": 2}


def test_start_and_timers_get_no_surplus_arguments(game):
    source = """
        local function report(...) log(select('#', ...)) end
        function start(...) report(...) after(0, report) every(0, report) end"""
    assert [line.text for line in game.run(source, ticks=2).log] == ["1", "0", "0"]
