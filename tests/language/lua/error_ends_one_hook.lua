-- ticks: 1

function start()
  error("broken") -- error[runtime]: broken
end

function fixed_update()
  log("goes on") -- expect: goes on
end
