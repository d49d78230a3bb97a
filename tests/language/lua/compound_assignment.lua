function start()
  local n, word = 2, "a"
  n *= 1 + 2
  word ..= "b"
  log(n, word) -- expect: 6 ab
end
