function start()
  after(0.5, function() log("after") end) -- expect at 30: after
    every(0.2, function() log("every") end) -- expect at 12, 24: every
    end
