local tools = { version = 2 }

function tools.ends(items)
  return { items[1], items[#items] }
end

function tools.spoil(items)
  items[1] = "spoilt"
end

function tools.stats(given)
  return { hp = given.hp + 1 }
end

return tools
