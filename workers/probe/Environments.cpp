// Describes what this machine's counts depend on.

#include "support/Bytes.h"
#include "workers/probe/HardwareCounter.h"
#include "workers/probe/Probe.h"
#include "workers/probe/Protocol.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/TargetParser/Host.h"

#include <algorithm>
#include <gnu/libc-version.h>
#include <link.h>

using namespace llvm;

namespace regbench {

constexpr size_t ShortDigest = 8;

/// The C library picks its string functions by the processor's features.
static std::string describeCpu() {
  std::vector<std::string> Features;
  for (const auto &[Name, Present] : sys::getHostCPUFeatures())
    if (Present)
      Features.push_back(Name.str());
  std::ranges::sort(Features);
  return sys::getHostCPUName().str() + " " +
         digestOfParts(Features).substr(0, ShortDigest);
}

/// A distribution's update changes the libraries' code but not their version,
/// so the notes that hold their build ids are part of the description.
static std::string describeCLibrary() {
  std::vector<std::string> Notes;
  ::dl_iterate_phdr(
      [](dl_phdr_info *Library, size_t, void *Found) {
        const StringRef Name = Library->dlpi_name;
        for (const auto &Segment :
             ArrayRef(Library->dlpi_phdr, Library->dlpi_phnum))
          if (Segment.p_type == PT_NOTE &&
              (Name.contains("/libc.so") || Name.contains("/libstdc++.so")))
            static_cast<std::vector<std::string> *>(Found)->emplace_back(
                reinterpret_cast<const char *>(Library->dlpi_addr +
                                               Segment.p_vaddr),
                Segment.p_memsz);
        return 0;
      },
      &Notes);
  std::ranges::sort(Notes);
  return std::string("glibc ") + ::gnu_get_libc_version() + " " +
         digestOfParts(Notes).substr(0, ShortDigest);
}

static v1::Environment environmentOf(v1::Counter Counter) {
  v1::Environment E;
  E.set_counter(Counter);
  E.set_probe_version(probe::Version);
  E.set_cpu(describeCpu());
  E.set_c_library(describeCLibrary());
  E.set_digest(digestOf(E.SerializeAsString()));
  return E;
}

const std::vector<v1::Environment> &availableEnvironments() {
  static const std::vector<v1::Environment> All = [] {
    std::vector<v1::Environment> Found;
#ifdef __x86_64__
    Found.push_back(environmentOf(v1::COUNTER_TRANSLATED_INSTRUCTIONS));
    if (Descriptor(probe::openHardwareCounter()))
      Found.push_back(environmentOf(v1::COUNTER_HARDWARE_INSTRUCTIONS));
#endif
    Found.push_back(environmentOf(v1::COUNTER_CPU_TIME));
    return Found;
  }();
  return All;
}

} // namespace regbench
