// The helper of Sizer.h. Functions are laid out in one ELF section, whatever
// the listing's object format, and no object is written.

#include "support/Files.h"
#include "workers/triage/LinkedTargets.h"
#include "workers/triage/Sizer.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCAsmBackend.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCAssembler.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCObjectFileInfo.h"
#include "llvm/MC/MCObjectStreamer.h"
#include "llvm/MC/MCObjectWriter.h"
#include "llvm/MC/MCParser/MCTargetAsmParser.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"

#include <sys/time.h>
#include <unistd.h>

using namespace llvm;
using namespace regbench;
using namespace regbench::triage;

namespace {

struct Rejections {
  ArrayRef<unsigned> LastLines;
  std::vector<bool> Functions;

  static void note(const SMDiagnostic &Said, void *Self) {
    auto &All = *static_cast<Rejections *>(Self);
    const size_t Index =
        lower_bound(All.LastLines, unsigned(Said.getLineNo())) -
        All.LastLines.begin();
    if (Said.getKind() == SourceMgr::DK_Error && Index < All.Functions.size())
      All.Functions[Index] = true;
  }
};

/// What the listings of one triple and one set of features can share. A parser
/// changes only its own copy of the subtarget.
struct Description {
  Description(const Target &T, const Triple &For, StringRef Features)
      : Registers(T.createMCRegInfo(For)),
        Syntax(T.createMCAsmInfo(*Registers, For, MCTargetOptions())),
        Opcodes(T.createMCInstrInfo()),
        Subtarget(T.createMCSubtargetInfo(For, "", Features)) {}

  std::unique_ptr<const MCRegisterInfo> Registers;
  std::unique_ptr<const MCAsmInfo> Syntax;
  std::unique_ptr<const MCInstrInfo> Opcodes;
  std::unique_ptr<const MCSubtargetInfo> Subtarget;
};

void assemble(const Triple &For, StringRef Features, StringRef Source,
              ArrayRef<unsigned> LastLines, Sizes &Out) {
  std::string Problem;
  const Target *T = TargetRegistry::lookupTarget(For, Problem);
  if (!T)
    return;
  MCTargetOptions Options;
  Options.MCNoWarn = true;
  static StringMap<Description> Known;
  const auto &[Registers, Syntax, Opcodes, Subtarget] =
      Known.try_emplace(For.str() + Features.str(), *T, For, Features)
          .first->second;

  Rejections Rejected{LastLines, std::vector<bool>(LastLines.size())};
  SourceMgr Sources;
  Sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(Source), SMLoc());
  Sources.setDiagHandler(Rejections::note, &Rejected);
  MCContext Context(For, Syntax.get(), Registers.get(), Subtarget.get(),
                    &Sources, &Options);
  // What layout reports is about relocations, which do not change a size.
  bool Parsing = true;
  Context.setDiagnosticHandler([&](const SMDiagnostic &Said, auto &&...) {
    if (Parsing)
      Rejections::note(Said, &Rejected);
  });
  const std::unique_ptr<MCObjectFileInfo> Sections(
      T->createMCObjectFileInfo(Context, /*PIC=*/false));
  Context.setObjectFileInfo(Sections.get());

  raw_null_ostream Nowhere;
  std::unique_ptr<MCAsmBackend> Backend(
      T->createMCAsmBackend(*Subtarget, *Registers, Options));
  std::unique_ptr<MCObjectWriter> Writer = Backend->createObjectWriter(Nowhere);
  const std::unique_ptr<MCStreamer> Streamer(T->createMCObjectStreamer(
      For, Context, std::move(Backend), std::move(Writer),
      std::unique_ptr<MCCodeEmitter>(T->createMCCodeEmitter(*Opcodes, Context)),
      *Subtarget));
  const std::unique_ptr<MCAsmParser> Parser(
      createMCAsmParser(Sources, Context, *Streamer, *Syntax));
  const std::unique_ptr<MCTargetAsmParser> TargetParser(
      T->createMCAsmParser(*Subtarget, *Parser, *Opcodes, Options));
  Parser->setTargetParser(*TargetParser);
  Parser->Run(/*NoInitialTextSection=*/false, /*NoFinalize=*/true);
  Parsing = false;

  MCAssembler &Assembler =
      static_cast<MCObjectStreamer &>(*Streamer).getAssembler();
  Assembler.layout();
  for (size_t I = 0; I < Out.size(); ++I) {
    const MCSymbol *Begin = Context.lookupSymbol(boundary(I, "begin"));
    const MCSymbol *End = Context.lookupSymbol(boundary(I, "end"));
    if (!Rejected.Functions[I] && Begin && Begin->isInSection() && End &&
        End->isInSection())
      Out[I] =
          Assembler.getSymbolOffset(*End) - Assembler.getSymbolOffset(*Begin);
  }
}

std::string answer(StringRef Request) {
  SmallVector<StringRef, 4> Parts;
  Request.split(Parts, '\n', /*MaxSplit=*/3);
  std::vector<unsigned> LastLines;
  for (const StringRef Number : split(Parts[2], ' '))
    to_integer(Number, LastLines.emplace_back());

  // The signal ends the process. A sound listing needs a tenth of this time.
  constexpr size_t BytesPerSecond = 50'000;
  const itimerval Limit{
      .it_value = {time_t(2 + Request.size() / BytesPerSecond)}};
  ::setitimer(ITIMER_PROF, &Limit, nullptr);
  Sizes Found(LastLines.size());
  assemble(Triple(Triple::normalize(Parts[0])), Parts[1], Parts[3], LastLines,
           Found);

  std::string Reply;
  for (const std::optional<uint64_t> Size : Found)
    Reply += (Size ? utostr(*Size) : "") + "\n";
  return Reply;
}

} // namespace

int main() {
  const ExitOnError Must;
  const Descriptor File(SizerFileFD);
  initializeLinkedTargets();
  for (char Token; ::read(SizerSocketFD, &Token, 1) == 1;) {
    Must(rewrite(File, answer(Must(readAll(File)))));
    if (::write(SizerSocketFD, &Token, 1) != 1)
      return 1;
  }
}
