local tools = require("lib.tools")

function start()
  log(tools.version, tools == require("lib.tools")) -- expect: 2 true
end
