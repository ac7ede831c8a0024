/* Compresses and restores the fixed input with both of bzip2's decoders. */

#include "bzlib.h"
#include "input.h"

#include <stdlib.h>

void bz_internal_error(int Code) { exit(2); }

int main(void) {
  int FailureCount = 0;
  generateInput();
  for (int Level = 1; Level <= 2; ++Level) {
    unsigned Size = sizeof Compressed, RestoredSize = INPUT_SIZE;
    /* A work factor of 1 selects the fallback sort. */
    BZ2_bzBuffToBuffCompress((char *)Compressed, &Size, (char *)Input,
                             INPUT_SIZE, Level, 0, Level == 1 ? 30 : 1);
    BZ2_bzBuffToBuffDecompress((char *)Restored, &RestoredSize,
                               (char *)Compressed, Size, Level == 2, 0);
    FailureCount += reportRoundTrip(Level, Size);
  }
  return FailureCount;
}
