/* Compresses and restores the fixed input with each of zlib's strategies. */

#include "input.h"
#include "zlib.h"

int main(void) {
  int FailureCount = 0;
  generateInput();
  for (int Level = 0; Level <= 9; Level += 3) {
    uLongf Size = sizeof Compressed, RestoredSize = INPUT_SIZE;
    compress2(Compressed, &Size, Input, INPUT_SIZE, Level);
    uncompress(Restored, &RestoredSize, Compressed, Size);
    printf("crc %X\n", (unsigned)crc32(0, Compressed, Size));
    FailureCount += reportRoundTrip(Level, Size);
  }
  return FailureCount;
}
