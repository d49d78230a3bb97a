-- The settings of every LÖVE peer: physics, and no window.

function love.conf(config)
  for name in pairs(config.modules) do
    config.modules[name] = name == "physics" or name == "timer" or name == "event"
  end
end

-- The default handler waits for a window that is not there.
function love.errorhandler(message)
  print(message)
  os.exit(1)
end
