charge = 5

function drain(amount)
  charge = charge - amount
  return charge
end
