// The shared library of the program that the counter is tested on.

static thread_local unsigned Calls;

unsigned applyInLibrary(unsigned (*Callback)(unsigned), unsigned Value) {
  for (unsigned I = 0; I < 5; ++I)
    Value = Callback(Value + ++Calls);
  return Value;
}
