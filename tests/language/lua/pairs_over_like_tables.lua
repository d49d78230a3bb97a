local function keys(t, visit)
  local seen = {}
  for key in pairs(t) do
    seen[#seen + 1] = key
    if visit then visit(t, key) end
  end
  return table.concat(seen, " ")
end

function start()
  log(keys({ b = 1, a = 2, 7 })) -- expect: 1 a b
  log(keys({ 8, a = 3, b = 4 }, function(t) t.a = nil end)) -- expect: 1 b
  log(keys({ 9, b = 5, a = 6 })) -- expect: 1 a b
  log(keys({ 1, 2, 3 }, function(t) t[2] = nil end)) -- expect: 1 3
  log(keys({ [3] = 1, [1] = 1, [2] = 1 })) -- expect: 1 2 3
  -- More sets of keys than are remembered.
  local wrong = 0
  for n = 1, 3000 do
    if keys({ ["b" .. n] = 1, a = 1 }) ~= "a b" .. n then wrong += 1 end
  end
  log(wrong) -- expect: 0
end
