#include "workers/probe/runtime/Hooks.h"

#include "workers/probe/runtime/Assembler.h"
#include "workers/probe/runtime/ExitHandlers.h"
#include "workers/probe/runtime/Heap.h"
#include "workers/probe/runtime/Ledger.h"
#include "workers/probe/runtime/Modules.h"
#include "workers/probe/runtime/Profile.h"
#include "workers/probe/runtime/Tally.h"
#include "workers/probe/runtime/Translator.h"
#include "workers/probe/runtime/VerifierFilter.h"

#include <sys/mman.h>
#include <utility>

namespace regbench::probe {
namespace {

/// Every hooked function takes at most six arguments, all in registers.
using Function = Address(Address, Address, Address, Address, Address, Address);

enum class HookScope { Always, Translated, Profiled, VerifierFilter };

struct Hook {
  /// The start of the function's mangled name. Overloads share a start, and
  /// each one takes the next hook that has it. A C function has its whole name.
  std::string_view Prefix;
  Function *Replacement;
  HookScope Scope;
  Address Where;
  Address Translation;
  uint8_t OriginalBytes[Assembler::FarJumpBytes];
};

extern Hook Hooks[];
bool IsNative;
bool *TimePassesIsEnabled;
bool UsesNewPassManager;
/// llvm::Value::getName.
Address ValueNameGetter;
bool IsInInputFunction;

/// A legacy pass, or a timer of the new pass manager, and its row.
struct Owner {
  Address Object;
  /// Tells a pass from an earlier one at the same address.
  Address VirtualTable;
  uint32_t Row;
};
Owner Owners[MaxRows];
size_t OwnerCount;

Owner &ownerOf(Address Object) {
  size_t Index = Object / 16 * 40503 % std::size(Owners);
  while (Owners[Index].Object && Owners[Index].Object != Object)
    Index = (Index + 1) % std::size(Owners);
  return Owners[Index];
}

void adopt(Owner &Slot, const Owner &New) {
  if (!Slot.Object && ++OwnerCount == std::size(Owners))
    giveUp(Obstacle::Capacity);
  Slot = New;
}

void patch(const Hook &H) {
  Assembler(H.Where, Assembler::FarJumpBytes).jumpFar(addressOf(H.Replacement));
}

template <typename... Types> Address callOriginal(Hook &H, Types... Arguments) {
  if (!IsNative) {
    if (!H.Translation)
      H.Translation = translateReplaced(H.Where);
    return at<Function>(H.Translation)(Arguments...);
  }
  std::memcpy(at<void>(H.Where), H.OriginalBytes, sizeof(H.OriginalBytes));
  const Address Result = at<Function>(H.Where)(Arguments...);
  patch(H);
  return Result;
}

struct StringRef {
  const char *Data;
  size_t Size;
};

/// Calls the pass's getPassName, which is never counted but has to be traced.
StringRef nameOf(Address Pass) {
  constexpr size_t Slot = 2; // After the two destructors.
  auto *const GetName =
      at<StringRef(Address)>(at<Address>(*at<Address>(Pass))[Slot]);
  if (IsNative || !exchange().In.TracedCount)
    return GetName(Pass);
  const Uncounted Meanwhile;
  return translated(GetName)(Pass);
}

/// llvm::getPassTimer. The pass stands in for its own timer.
Address getPassTimer(Address Pass) {
  const Address Table = *at<Address>(Pass);
  if (Owner &Slot = ownerOf(Pass); Slot.VirtualTable != Table) {
    const StringRef Name = nameOf(Pass);
    adopt(Slot, {Pass, Table, addRow({Name.Data, Name.Size})});
  }
  return Pass;
}

// An llvm::Timer starts with two time records, two strings and this flag.
constexpr size_t TimerStringOffsets[] = {80, 112}, TimerRunningOffset = 144;

/// llvm::Timer::init. The timer joins no group, so nothing is ever printed.
Address initTimer(Address Timer, Address Name, Address Size) {
  if (!UsesNewPassManager)
    return 0;
  // An empty std::string points at its own buffer.
  for (const size_t Offset : TimerStringOffsets)
    if (*at<Address>(Timer + Offset) != Timer + Offset + 16)
      giveUp(Obstacle::UnknownTimer);
  adopt(ownerOf(Timer), {Timer, 0, addRow({at<char>(Name), Size})});
  return 0;
}

/// llvm::Timer::startTimer and stopTimer.
template <bool Start> Address switchTimer(Address Timer) {
  const Owner &Slot = ownerOf(Timer);
  if (!Slot.Object)
    return 0;
  if (!Slot.VirtualTable)
    *at<bool>(Timer + TimerRunningOffset) = Start;
  Start ? enterRow(Slot.Row) : leaveRow(Slot.Row);
  return 0;
}

template <auto Body> Function *replacing() {
  return at<Function>(addressOf(Body));
}

/// Runs hook number \p Index's own function inside \p Around.
template <size_t Index, void (*Around)(bool IsBefore)>
Address wrapping(Address A, Address B, Address C, Address D, Address E,
                 Address F) {
  Around(true);
  const Address Result = callOriginal(Hooks[Index], A, B, C, D, E, F);
  Around(false);
  return Result;
}

/// Which argument of a pass manager's method leads to the input's function.
enum class FunctionArgument { Second, Third, ThirdIsMachineFunction };

/// Runs hook number \p Index, and charges the profiled cost to that function.
template <size_t Index, FunctionArgument Argument>
Address runOnInputFunction(Address A, Address B, Address C, Address D) {
  if (IsInInputFunction || !ValueNameGetter)
    return callOriginal(Hooks[Index], A, B, C, D, 0, 0);
  // A MachineFunction starts with a reference to its Function.
  const Address Input = Argument == FunctionArgument::Second  ? B
                        : Argument == FunctionArgument::Third ? C
                                                              : *at<Address>(C);
  IsInInputFunction = true;
  const uint64_t CostBefore = consumeEvents();
  const Address Result = callOriginal(Hooks[Index], A, B, C, D, 0, 0);
  if (const uint64_t Cost = consumeEvents() - CostBefore) {
    const StringRef Name = at<StringRef(Address)>(ValueNameGetter)(Input);
    addInputFunction({Name.Data, Name.Size}, Cost);
  }
  IsInInputFunction = false;
  return Result;
}

/// Runs hook number \p Index, which is
/// llvm::MachineFunctionPass::runOnFunction.
template <size_t Index>
bool runMachinePass(Address Pass, Address InputFunction) {
  const bool IsVerifier = exchange().Out.CurrentRow == MachineVerifierRow;
  if (IsVerifier && exchange().In.SkipsRedundantVerification &&
      skipVerifierPass(InputFunction))
    return false;
  // Only the low byte of a bool's register is defined.
  const bool HasChanged =
      uint8_t(callOriginal(Hooks[Index], Pass, InputFunction, 0, 0, 0, 0));
  if (!IsVerifier)
    recordMachinePass(HasChanged);
  return HasChanged;
}

/// The new pass manager's handler times passes if it is made with this set.
void enableTimers(bool IsBefore) {
  static bool Before;
  UsesNewPassManager = true;
  if (TimePassesIsEnabled && IsBefore)
    Before = std::exchange(*TimePassesIsEnabled, true);
  else if (TimePassesIsEnabled)
    *TimePassesIsEnabled = Before;
}

/// llc makes its context once it has registered passes and read options.
void endStartUp(bool IsBefore) {
  if (IsBefore)
    settleHeap();
}

/// Some passes call the verifier themselves.
void chargeVerifier(bool IsBefore) {
  IsBefore ? enterRow(MachineVerifierRow) : leaveRow(MachineVerifierRow);
}

/// The unwinder cannot follow return addresses in translated code.
Address refuseUnwinding() { giveUp(Obstacle::Unwinding); }

constexpr std::string_view Verify = "_ZNK4llvm15MachineFunction6verifyE";

Hook Hooks[] = {
    {"_ZN4llvm17TimePassesHandlerC1Ev", wrapping<0, enableTimers>},
    {"_ZN4llvm11LLVMContextC1Ev", wrapping<1, endStartUp>,
     HookScope::Translated},
    {"_ZN4llvm21verifyMachineFunctionE", wrapping<2, chargeVerifier>},
    {Verify, wrapping<3, chargeVerifier>},
    {Verify, wrapping<4, chargeVerifier>},
    {Verify, wrapping<5, chargeVerifier>},
    {"_ZN4llvm13FPPassManager13runOnFunctionE",
     replacing<runOnInputFunction<6, FunctionArgument::Second>>(),
     HookScope::Profiled},
    {"_ZN4llvm11PassManagerINS_8FunctionENS_15AnalysisManagerIS1_JEEEJEE3runE",
     replacing<runOnInputFunction<7, FunctionArgument::Third>>(),
     HookScope::Profiled},
    {"_ZN4llvm11PassManagerINS_15MachineFunctionENS_15AnalysisManagerIS1_"
     "JEEEJEE3runE",
     replacing<
         runOnInputFunction<8, FunctionArgument::ThirdIsMachineFunction>>(),
     HookScope::Profiled},
    {"_ZN4llvm19MachineFunctionPass13runOnFunctionE",
     replacing<runMachinePass<9>>(), HookScope::VerifierFilter},
    {"_ZN4llvm12getPassTimerEPNS_4PassE", replacing<getPassTimer>()},
    {"_ZN4llvm5Timer10startTimerEv", replacing<switchTimer<true>>()},
    {"_ZN4llvm5Timer9stopTimerEv", replacing<switchTimer<false>>()},
    {"_ZN4llvm5Timer4initENS_9StringRefES1_RNS_10TimerGroupE",
     replacing<initTimer>()},
    {"__cxa_atexit", replacing<addExitHandler>()},
    {"_Unwind_RaiseException", replacing<refuseUnwinding>(),
     HookScope::Translated},
    {"_Unwind_ForcedUnwind", replacing<refuseUnwinding>(),
     HookScope::Translated},
    {"_Unwind_Backtrace", replacing<refuseUnwinding>(), HookScope::Translated}};

void matchSymbol(const Symbol &S) {
  // The executable comes first, and its copy of a variable is the one in use.
  if (!TimePassesIsEnabled && S.Name == "_ZN4llvm19TimePassesIsEnabledE")
    TimePassesIsEnabled = at<bool>(S.Where);
  if (S.Name == "_ZNK4llvm5Value7getNameEv")
    ValueNameGetter = S.Where;
  for (Hook &H : Hooks)
    if (H.Prefix.starts_with("_Z") ? S.Name.starts_with(H.Prefix)
                                   : S.Name == H.Prefix) {
      // A name with a dot is a part that the host compiler split off.
      if (H.Where == S.Where || S.Name.find('.') != std::string_view::npos)
        return;
      if (!H.Where) {
        H.Where = S.Where;
        return;
      }
    }
}

} // namespace

void findHooks() {
  forEachSymbol(matchSymbol);
  prepareExitHandlers();
}

void hookTranslatedCode() {
  for (const Hook &H : Hooks)
    if (H.Where &&
        (H.Scope != HookScope::Profiled || *exchange().In.ProfiledRow) &&
        (H.Scope != HookScope::VerifierFilter || exchange().In.FiltersVerifier))
      replaceFunction(H.Where, addressOf(H.Replacement));
}

void hookNativeCode() {
  IsNative = true;
  for (Hook &H : Hooks) {
    if (!H.Where || H.Scope != HookScope::Always)
      continue;
    const Address Page = alignDown(H.Where, 4096);
    if (::mprotect(at<void>(Page), H.Where + sizeof(H.OriginalBytes) - Page,
                   PROT_READ | PROT_WRITE | PROT_EXEC) != 0)
      giveUp(Obstacle::NewCode);
    std::memcpy(H.OriginalBytes, at<void>(H.Where), sizeof(H.OriginalBytes));
    patch(H);
  }
}

void resetHooks() {
  std::ranges::fill(Owners, Owner{});
  OwnerCount = 0;
  resetExitHandlers();
  UsesNewPassManager = false;
  IsInInputFunction = false;
  invalidateVerification();
}

} // namespace regbench::probe
