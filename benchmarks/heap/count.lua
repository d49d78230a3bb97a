local enters, exits, hardest = 0, 0, 0

function on_collision_enter(node, other, hit)
  enters += 1
  hardest = math.max(hardest, hit.speed)
end

function on_collision_exit(node, other)
  exits += 1
end
