-- Gathers lines in Lua, since a call to Python for each would keep the game off the fast paths.
local diary, lines = {}, {}

function diary.write(...)
  local words = { ... }
  for i, word in ipairs(words) do
    words[i] = type(word) == "number" and ("%.17g"):format(word + 0) or tostring(word)
  end
  lines[#lines + 1] = table.concat(words, " ")
end

function diary.flush()
  for i = 1, #lines, 20 do
    log(table.concat(lines, "\n", i, math.min(i + 19, #lines)))
  end
  lines = {}
end

return diary
