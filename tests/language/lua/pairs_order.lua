function start()
  for key in pairs({ "first", b = 1, a = 1, [9] = 1 }) do
    log(key) -- expect: 1 | 9 | a | b
  end
end
