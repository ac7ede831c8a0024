/* Compresses and restores the fixed input with most of zstd's strategies. */

#include "input.h"
#include "zstd.h"

int main(void) {
  static const int Levels[] = {1, 3, 5, 7, 11, 14};
  int FailureCount = 0;
  generateInput();
  for (unsigned I = 0; I < sizeof Levels / sizeof *Levels; ++I) {
    size_t Size = ZSTD_compress(Compressed, sizeof Compressed, Input,
                                INPUT_SIZE, Levels[I]);
    if (ZSTD_isError(Size))
      return 2;
    ZSTD_decompress(Restored, INPUT_SIZE, Compressed, Size);
    FailureCount += reportRoundTrip(Levels[I], Size);
  }
  return FailureCount;
}
