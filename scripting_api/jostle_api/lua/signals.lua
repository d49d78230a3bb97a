-- Numbers that Python changes without entering Lua. The order is that of signals.py.

return {
  cells = require("platform").shared("signals"),
  EPOCH = 0,
  WIRE_ADDRESS = 1,
  WIRE_CAPACITY = 2,
  OFFER_ADDRESS = 3,
  OFFERED = 4,
  TAKEN = 5,
}
