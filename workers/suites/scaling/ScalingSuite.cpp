// The `scaling` suite: each family at doubling sizes, on each target. A member
// is a file named like "scaling/X86/spills/256.ll", generated when it is read.

#include "support/Bytes.h"
#include "support/Error.h"
#include "support/Targets.h"
#include "support/cache/ContentStore.h"
#include "workers/suites/Cases.h"
#include "workers/suites/Suite.h"
#include "workers/suites/scaling/Families.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <map>

using namespace llvm;

namespace regbench {
namespace {

constexpr unsigned SizesPerFamily = 5;
/// An exponent cannot be fitted to fewer.
constexpr unsigned SampledSizes = 3;

std::vector<unsigned> sizesOf(const Family &Shape, StringRef Target) {
  // These back ends take several times as long for each instruction.
  const bool IsSlow = Target == "AMDGPU" || Target == "Hexagon";
  std::vector<unsigned> Sizes;
  for (unsigned I = 0; I < SizesPerFamily; ++I)
    Sizes.push_back((Shape.SmallestSize << I) / (IsSlow ? 2 : 1));
  return Sizes;
}

std::string nameOf(const Family &Shape, StringRef Target, unsigned Size) {
  return ("scaling/" + Target + "/" + Shape.Name + "/" + Twine(Size) + ".ll")
      .str();
}

TestFile generate(const Family &Shape, StringRef Target, unsigned Size) {
  std::string Text = ("; RUN: llc -O2 -mtriple=" + typicalTriple(Target) +
                      (Target == "AMDGPU" ? " -mcpu=gfx90a" : "") + " < %s\n\n")
                         .str() +
                     Shape.generate(Size);
  return {nameOf(Shape, Target, Size), digestOf(Text), std::move(Text)};
}

class ScalingSuite : public Suite, TestFiles {
public:
  explicit ScalingSuite(const SuiteContext &Context)
      : Listings(Context.Cache / "listings") {}

  Expected<v1::CaseList> list(ArrayRef<std::string> Targets,
                              const FileFilter &Filter) override {
    v1::CaseList List;
    for (const std::string &Target : Targets) {
      ASSIGN_OR_RETURN(const v1::CaseList All, listTarget(Target));
      for (const v1::Case &Case : All.cases())
        if (Filter.matches(Case.file()))
          *List.add_cases() = Case;
    }
    return List;
  }

  void chooseSample(v1::CaseList &List) const override {
    const auto IsSampled = [](const v1::Case &Case) {
      return any_of(families(), [&](const Family &Shape) {
        return Shape.Sampled && Shape.Name == Case.family();
      });
    };
    const bool FilteredOut = none_of(List.cases(), IsSampled);
    std::map<std::pair<StringRef, StringRef>, unsigned> Taken;
    for (v1::Case &Case : *List.mutable_cases())
      if (FilteredOut || IsSampled(Case))
        Case.set_sample(Taken[{Case.target(), Case.family()}]++ < SampledSizes);
  }

  TestFiles &files(v1::Side) override { return *this; }

private:
  /// Generating every member for its digest takes a second, so the list is
  /// cached.
  Expected<v1::CaseList> listTarget(const std::string &Target) {
    const Path Name = digestOfParts({programDigest(), "scaling", Target});
    v1::CaseList List;
    if (const auto Record = Listings.readRecord(Name)) {
      RETURN_IF_ERROR(unpack(*Record, List));
      return List;
    }
    const lit::Features Available(/*Assertions=*/false);
    const CasePlanner Planner{"scaling", "", "", Available, *this};
    for (const Family &Shape : families())
      for (const unsigned Size : sizesOf(Shape, Target)) {
        if (!Shape.appliesTo(Target))
          continue;
        ASSIGN_OR_RETURN(FileCases Member,
                         Planner.plan(generate(Shape, Target, Size)));
        for (PlannedCase &Planned : Member.Cases) {
          Planned.Case.set_name(Planned.Case.file());
          Planned.Case.set_family(Shape.Name.str());
          Planned.Case.set_size(Size);
        }
        Member.appendTo(List);
      }
    RETURN_IF_ERROR(Listings.writeRecord(Name, pack(List)));
    return List;
  }

  Expected<std::optional<TestFile>> read(StringRef Name, StringRef) override {
    ASSIGN_OR_RETURN(const std::string Target,
                     canonicalTarget(Name.split('/').second.split('/').first));
    for (const Family &Shape : families())
      for (const unsigned Size : sizesOf(Shape, Target))
        if (nameOf(Shape, Target, Size) == Name)
          return generate(Shape, Target, Size);
    return std::nullopt;
  }

  const ContentStore Listings;
};

} // namespace

std::unique_ptr<Suite> openScalingSuite(const SuiteContext &Context) {
  return std::make_unique<ScalingSuite>(Context);
}

} // namespace regbench
