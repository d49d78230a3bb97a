-- `print_sample` of workload.py, for every LÖVE peer. `result` is a function that gives a list.

local TURN, SETTLING = 25, 3

local function run(tick, count)
  for _ = 1, count do
    tick()
  end
end

return function(warmup, ticks, tick, result)
  local turns, times = math.ceil(ticks / TURN), {}
  local settling = math.min(SETTLING, math.floor(warmup / turns))
  run(tick, warmup - settling * turns)
  for _ = 1, turns do
    if os.getenv("BENCHMARK_TAKES_TURNS") then
      print("waiting for a turn")
      io.stdout:flush()
      io.read()
    end
    run(tick, settling)
    for i = #times + 1, math.min(#times + TURN, ticks) do
      local began = love.timer.getTime()
      tick()
      times[i] = (love.timer.getTime() - began) * 1000
    end
  end
  local line = 'sample {"tick_ms": [%s], "result": [%s]}'
  print(line:format(table.concat(times, ", "), table.concat(result(), ", ")))
  love.event.quit()
end
