#include "workers/probe/runtime/Instruction.h"

#include "workers/probe/runtime/ByteTrie.h"
#include "workers/probe/runtime/Trace.h"

namespace regbench::probe {
namespace {

class Decoded {
public:
  /// \p Limit is the end of the code that may be read.
  Decoded(Address Where, Address Limit) : Where(Where) {
    ZydisDecoderInit(&Decoder, ZYDIS_MACHINE_MODE_LONG_64,
                     ZYDIS_STACK_WIDTH_64);
    Valid = Where < Limit &&
            ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(
                &Decoder, &Context, at<void>(Where), Limit - Where, &Info));
  }

  std::span<const ZydisDecodedOperand> operands() {
    ZydisDecoderDecodeOperands(&Decoder, &Context, &Info, Operands,
                               Info.operand_count);
    return {Operands, Info.operand_count};
  }
  Address next() const { return Where + Info.length; }
  bool isDirect() const { return Info.raw.imm[0].is_relative; }
  bool isRipRelative() const {
    return (Info.attributes & ZYDIS_ATTRIB_IS_RELATIVE) && !isDirect();
  }

  bool Valid;
  ZydisDecodedInstruction Info;

private:
  Address Where;
  ZydisDecoder Decoder;
  ZydisDecoderContext Context;
  ZydisDecodedOperand Operands[ZYDIS_MAX_OPERAND_COUNT];
};

bool usesFloatingState(Decoded &D) {
  switch (D.Info.meta.isa_ext) {
  case ZYDIS_ISA_EXT_BASE:
  case ZYDIS_ISA_EXT_LONGMODE:
    return false;
  case ZYDIS_ISA_EXT_X87:
  case ZYDIS_ISA_EXT_MMX:
  case ZYDIS_ISA_EXT_XSAVE:
  case ZYDIS_ISA_EXT_XSAVEC:
  case ZYDIS_ISA_EXT_XSAVEOPT:
    return true;
  default:
    return D.Info.meta.isa_set == ZYDIS_ISA_SET_FXSAVE ||
           D.Info.meta.isa_set == ZYDIS_ISA_SET_FXSAVE64 ||
           std::ranges::any_of(D.operands(), [](const ZydisDecodedOperand &O) {
             if (O.type != ZYDIS_OPERAND_TYPE_REGISTER)
               return false;
             const ZydisRegisterClass Class =
                 ZydisRegisterGetClass(O.reg.value);
             return Class == ZYDIS_REGCLASS_MMX || Class == ZYDIS_REGCLASS_X87;
           });
  }
}

/// A TLS descriptor call, `call *(%rax)`, has to keep every other register.
bool mayCallTlsDescriptor(Decoded &D) {
  const ZydisDecodedOperand &Target = D.operands()[0];
  return Target.type == ZYDIS_OPERAND_TYPE_MEMORY &&
         Target.mem.base == ZYDIS_REGISTER_RAX &&
         Target.mem.index == ZYDIS_REGISTER_NONE && !D.Info.raw.disp.size;
}

Kind kindOf(Decoded &D) {
  if (!D.Valid || D.Info.meta.branch_type == ZYDIS_BRANCH_TYPE_FAR)
    return Kind::Unsupported;
  switch (D.Info.mnemonic) {
  case ZYDIS_MNEMONIC_NOP:
  case ZYDIS_MNEMONIC_ENDBR64:
    return Kind::NoOperation;
  case ZYDIS_MNEMONIC_RET:
  case ZYDIS_MNEMONIC_UD2:
  case ZYDIS_MNEMONIC_INT3:
  case ZYDIS_MNEMONIC_HLT:
    return Kind::Final;
  case ZYDIS_MNEMONIC_JMP:
    return D.isDirect() ? Kind::Jump : Kind::IndirectJump;
  case ZYDIS_MNEMONIC_CALL:
    if (D.isDirect())
      return Kind::Call;
    return mayCallTlsDescriptor(D) ? Kind::PreservingCall : Kind::IndirectCall;
  case ZYDIS_MNEMONIC_JRCXZ:
  case ZYDIS_MNEMONIC_JECXZ:
  case ZYDIS_MNEMONIC_LOOP:
  case ZYDIS_MNEMONIC_LOOPE:
  case ZYDIS_MNEMONIC_LOOPNE:
    return Kind::ShortJump;
  case ZYDIS_MNEMONIC_SYSCALL:
    return Kind::SystemCall;
  case ZYDIS_MNEMONIC_XBEGIN:
  case ZYDIS_MNEMONIC_INT:
  case ZYDIS_MNEMONIC_SYSENTER:
  case ZYDIS_MNEMONIC_IRETQ:
    return Kind::Unsupported;
  default:
    if (D.isDirect())
      return Kind::Jump;
    return usesFloatingState(D) ? Kind::Floating : Kind::Plain;
  }
}

/// What follows from an instruction's head: its bytes before any displacement
/// or immediate.
struct Shape {
  uint8_t Length : 4, RelativeOffset : 4;
  /// The size of a direct branch's distance, which ends the instruction.
  uint8_t DistanceBytes;
  Kind What;
  Condition When = Condition::Always;
};

/// A compiler has a million instructions but only thousands of heads, and no
/// head is the start of another.
ByteTrie<Shape> Shapes;
/// By the whole of an indirect branch, less any RIP-relative displacement.
ByteTrie<Snippet> TargetLoads;

Shape shapeOf(Address Where, Address Limit) {
  if (Where + ZYDIS_MAX_INSTRUCTION_LENGTH <= Limit)
    if (const Shape *Known = Shapes.find(at<uint8_t>(Where)))
      return *Known;

  Decoded D(Where, Limit);
  Shape S{.What = kindOf(D)};
  if (S.What == Kind::Unsupported)
    return S;
  const auto &Raw = D.Info.raw;
  S.Length = D.Info.length;
  if (D.isRipRelative())
    S.RelativeOffset = Raw.disp.offset;
  if (D.isDirect())
    S.DistanceBytes = Raw.imm[0].size / 8;
  if (S.What == Kind::Jump && D.Info.mnemonic != ZYDIS_MNEMONIC_JMP)
    S.When = Condition(D.Info.opcode & 0xf);
  const size_t HeadBytes = Raw.disp.size     ? Raw.disp.offset
                           : Raw.imm[0].size ? Raw.imm[0].offset
                                             : S.Length;
  return Shapes.obtain({at<uint8_t>(Where), HeadBytes}) = S;
}

/// Where the distance in the last \p Bytes before \p End leads.
Address targetOf(Address End, unsigned Bytes) {
  const unsigned Padding = 64 - 8 * Bytes;
  uint64_t Distance = 0;
  std::memcpy(&Distance, at<void>(End - Bytes), Bytes);
  return End + (int64_t(Distance << Padding) >> Padding);
}

/// Turns a call of a PLT entry into the indirect call that it amounts to.
void inlinePltEntry(Instruction &Call, const Module &M) {
  if (Call.Target < M.CodeStart)
    return;
  Address Where = Call.Target;
  Shape Entry = shapeOf(Where, M.CodeEnd);
  const bool StartsWithMark = Entry.What == Kind::NoOperation;
  if (StartsWithMark) {
    Where += Entry.Length;
    Entry = shapeOf(Where, M.CodeEnd);
  }
  if (Entry.What == Kind::IndirectJump && Entry.RelativeOffset &&
      !isTraced(Call.Target)) {
    Call.What = Kind::IndirectCall;
    Call.Target = Where;
    Call.Weight += 1 + StartsWithMark;
  }
}

/// A RIP-relative displacement comes last, and is left to be filled in.
void encodeTargetLoad(Assembler &Code, Address Where) {
  Decoded D(Where, Where + ZYDIS_MAX_INSTRUCTION_LENGTH);
  const ZydisDecodedOperand &Target = D.operands()[0];
  const Operand Source =
      Target.type == ZYDIS_OPERAND_TYPE_REGISTER
          ? reg(Target.reg.value)
          : mem(Target.mem.base,
                D.isRipRelative() ? Code.here() : Target.mem.disp.value,
                Target.mem.index, Target.mem.scale);
  Code.emit(ZYDIS_MNEMONIC_MOV, {reg(ZYDIS_REGISTER_R11), Source},
            D.Info.attributes &
                (ZYDIS_ATTRIB_HAS_SEGMENT_FS | ZYDIS_ATTRIB_HAS_SEGMENT_GS));
}

} // namespace

Instruction decode(Address Where, const Module &M) {
  const Shape S = shapeOf(Where, M.CodeEnd);
  Instruction I{.Where = Where,
                .Target = Where,
                .Length = S.Length,
                .RelativeOffset = S.RelativeOffset,
                .What = S.What,
                .When = S.When};
  if (S.DistanceBytes)
    I.Target = targetOf(I.next(), S.DistanceBytes);
  if (I.What == Kind::Call)
    inlinePltEntry(I, M);
  return I;
}

bool Instruction::fallsThrough() const {
  return What != Kind::Final && What != Kind::IndirectJump &&
         What != Kind::Unsupported &&
         (What != Kind::Jump || When != Condition::Always);
}

bool Instruction::endsBlock() const {
  return What != Kind::Plain && What != Kind::NoOperation &&
         What != Kind::Floating;
}

void loadBranchTarget(Assembler &Code, Address Where) {
  const Shape S = shapeOf(Where, Where + ZYDIS_MAX_INSTRUCTION_LENGTH);
  const size_t Fixed = S.RelativeOffset ? S.RelativeOffset : S.Length;
  TargetLoads.obtain({at<uint8_t>(Where), Fixed})
      .emit(Code, [&](Assembler &Once) { encodeTargetLoad(Once, Where); });
  if (S.RelativeOffset)
    Displacement{Code.here() - sizeof(int32_t)}.pointAt(
        targetOf(Where + S.Length, sizeof(int32_t)));
}

} // namespace regbench::probe
