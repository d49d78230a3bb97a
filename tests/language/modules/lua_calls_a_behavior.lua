-- node: {"name": "hero", "scripts": ["lib/counter.behavior"]}

function start()
  local hero = find("hero")
  hero.hp -= 1
  log(hero:get_script("counter").heal(5)) -- expect: 7
  log(hero.bag[1], #hero.bag) -- expect: rope 1
end
