-- Numbers that Python and Lua change without calling each other; signals.py says what each means.

return {
  cells = require("platform").shared("signals"),
  EPOCH = 0,
  WIRE_ADDRESS = 1,
  WIRE_CAPACITY = 2,
  OFFER_ADDRESS = 3,
  OFFERED = 4,
  TAKEN = 5,
  NEXT_NODE = 6,
  NEXT_INSTANCE = 7,
  DESTROYED = 8,
  MOST_DESTROYED = 256,
}
