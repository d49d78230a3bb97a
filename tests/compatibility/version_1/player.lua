defaults = { gain = 1 }
score = 0

function add(points)
  score += points
end

function start()
  log("best", save.get("best"))
end

function fixed_update(node)
  if input.pressed("space") then
    add(params.gain * bonus(1))
    log("score", score)
  end
  node.x += input.axis("steer")
end

function on_event(node, name, data)
  if name == "note" then log(data.text, data.at.y) end
end

function on_reload()
  log("reloaded")
end
