/* The C library and compiler runtime of freestanding Hexagon programs. The
   release's clang compiles it, never the compiler under test. */

typedef unsigned Word;
typedef unsigned long long DoubleWord;

static void callSystem(int Number, int First, const void *Second, int Third) {
  register int R6 __asm__("r6") = Number, R0 __asm__("r0") = First;
  register const void *R1 __asm__("r1") = Second;
  register int R2 __asm__("r2") = Third;
  __asm__ volatile("trap0(#1)" : "+r"(R0) : "r"(R6), "r"(R1), "r"(R2) : "memory");
}

enum { SystemWrite = 64, SystemExitGroup = 94 };

int main(void);
void exit(int Status) { callSystem(SystemExitGroup, Status, 0, 0); }
void _start(void) { exit(main()); }
void __assert_fail(void) { __builtin_trap(); }

int putchar(int Character) {
  callSystem(SystemWrite, 1, &Character, 1);
  return Character;
}

static void printNumber(Word Value, Word Base) {
  if (Value >= Base)
    printNumber(Value / Base, Base);
  putchar("0123456789ABCDEF"[Value % Base]);
}

/* Supports %s, %X and unsigned decimal conversions, with no modifiers. */
int printf(const char *Format, ...) {
  __builtin_va_list Arguments;
  __builtin_va_start(Arguments, Format);
  for (; *Format; ++Format) {
    if (*Format != '%')
      putchar(*Format);
    else if (*++Format != 's')
      printNumber(__builtin_va_arg(Arguments, Word), *Format == 'X' ? 16 : 10);
    else
      for (char *Text = __builtin_va_arg(Arguments, char *); *Text; ++Text)
        putchar(*Text);
  }
  __builtin_va_end(Arguments);
  return 0;
}

/* Memory is never reused, so it is always zero. */
void *malloc(Word Size) {
  static _Alignas(16) char Heap[128 << 20];
  static Word UsedBytes;
  if (Size > sizeof Heap - UsedBytes)
    return 0;
  char *Block = Heap + UsedBytes;
  UsedBytes += (Size + 15) & -16;
  return Block;
}
void *calloc(Word Count, Word Size) { return malloc(Count * Size); }
void free(void *Block) {}

void *memmove(char *To, const char *From, Word Size) {
  for (Word I = 0; I < Size; ++I)
    To < From ? (To[I] = From[I]) : (To[Size - 1 - I] = From[Size - 1 - I]);
  return To;
}
void *memset(char *To, int Value, Word Size) {
  while (Size--)
    To[Size] = Value;
  return To;
}
int memcmp(const unsigned char *Left, const unsigned char *Right, Word Size) {
  for (Word I = 0; I < Size; ++I)
    if (Left[I] != Right[I])
      return Left[I] - Right[I];
  return 0;
}
Word strlen(const char *Text) {
  Word Length = 0;
  while (Text[Length])
    ++Length;
  return Length;
}
#define ALIAS(Name, Target) void Name(void) __attribute__((alias(#Target)));
ALIAS(memcpy, memmove)
ALIAS(__hexagon_memcpy_likely_aligned_min32bytes_mult8bytes, memmove)
ALIAS(bcmp, memcmp)

static DoubleWord divide(DoubleWord Dividend, DoubleWord Divisor) {
  DoubleWord Quotient = 0;
  for (int Shift = 63 - __builtin_clzll(Dividend | 1); Shift >= 0; --Shift)
    if (Dividend >> Shift >= Divisor) {
      Dividend -= Divisor << Shift;
      Quotient |= 1ull << Shift;
    }
  return Quotient;
}
#define MAGNITUDE(Value) ((Value) < 0 ? -(DoubleWord)(Value) : (DoubleWord)(Value))
#define DIVISION(Type, Quotient, Remainder)                                    \
  Type __hexagon_##Quotient(Type A, Type B) {                                  \
    DoubleWord Result = divide(MAGNITUDE(A), MAGNITUDE(B));                    \
    return (A < 0) != (B < 0) ? -Result : Result;                              \
  }                                                                            \
  Type __hexagon_##Remainder(Type A, Type B) {                                 \
    return A - (DoubleWord)__hexagon_##Quotient(A, B) * B;                     \
  }
DIVISION(int, divsi3, modsi3)
DIVISION(Word, udivsi3, umodsi3)
DIVISION(long long, divdi3, moddi3)
DIVISION(DoubleWord, udivdi3, umoddi3)

/* Shared prologues and epilogues. r17:16 is at fp - 8, and each further pair is
   below the one before. */
#define SAVE(Last, Pair, Offset)                                               \
  ".globl __save_r16_through_r" #Last "\n"                                     \
  "__save_r16_through_r" #Last ": memd(fp + #" #Offset ") = " Pair "\n"
#define RESTORE(Last, Pair, Offset, Suffix)                                    \
  ".globl __restore_r16_through_r" #Last Suffix "\n"                           \
  "__restore_r16_through_r" #Last Suffix ": " Pair " = memd(fp + #" #Offset ")\n"
#define FOR_EACH_PAIR(Emit, ...)                                               \
  Emit(27, "r27:26", -48 __VA_OPT__(,) __VA_ARGS__)                            \
  Emit(25, "r25:24", -40 __VA_OPT__(,) __VA_ARGS__)                            \
  Emit(23, "r23:22", -32 __VA_OPT__(,) __VA_ARGS__)                            \
  Emit(21, "r21:20", -24 __VA_OPT__(,) __VA_ARGS__)                            \
  Emit(19, "r19:18", -16 __VA_OPT__(,) __VA_ARGS__)                            \
  Emit(17, "r17:16", -8 __VA_OPT__(,) __VA_ARGS__)
__asm__(".text\n.p2align 2\n"
        FOR_EACH_PAIR(SAVE) "jumpr lr\n"
        FOR_EACH_PAIR(RESTORE, "_and_deallocframe") "dealloc_return\n"
        FOR_EACH_PAIR(RESTORE, "_and_deallocframe_before_tailcall")
        "{ deallocframe; jumpr lr }\n");
