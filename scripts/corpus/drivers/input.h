/* The fixed input of the compressors, and a digest of their output. */

#include <stdio.h>
#include <string.h>

#define INPUT_SIZE 60000

static unsigned char Input[INPUT_SIZE];
static unsigned char Compressed[2 * INPUT_SIZE];
static unsigned char Restored[INPUT_SIZE];

/* Words with a skewed distribution, numbers, runs and long repeats. */
static void generateInput(void) {
  unsigned State = 1, Size = 0;
  while (Size < INPUT_SIZE) {
    State = State * 1664525u + 1013904223u;
    unsigned Kind = State >> 26, Length = 2 + (State >> 12) % 9;
    unsigned Word = (State >> 16 & 31) * (State >> 21 & 31);
    unsigned Distance = 1 + (State >> 8) % (Size + 1) / 2;
    if (Kind < 3)
      Length *= 9;
    for (unsigned I = 0; I < Length && Size < INPUT_SIZE; ++I, ++Size) {
      Word = Word * 31 + 7;
      if (Kind == 0)
        Input[Size] = '=';
      else if (Kind < 3 && Distance <= Size)
        Input[Size] = Input[Size - Distance];
      else if (Kind < 8)
        Input[Size] = State >> 2 * I % 24;
      else
        Input[Size] = I + 1 == Length ? ' ' : 'a' + (Word >> 3) % 26;
    }
  }
}

/* Prints the result of one round trip. Gives 1 if it did not restore Input. */
static int reportRoundTrip(int Level, unsigned CompressedSize) {
  unsigned Digest = 2166136261u;
  for (unsigned I = 0; I < CompressedSize; ++I)
    Digest = (Digest ^ Compressed[I]) * 16777619u;
  int Differs = memcmp(Input, Restored, INPUT_SIZE) != 0;
  printf("level %u: %u bytes, digest %X, %s\n", Level, CompressedSize, Digest,
         Differs ? "CORRUPTED" : "restored");
  memset(Restored, 0, INPUT_SIZE);
  return Differs;
}
