#include "workers/suites/Selection.h"

#include "support/Error.h"
#include "support/Globs.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/xxhash.h"

#include <map>

using namespace llvm;

namespace regbench {
namespace {

struct FileCost {
  std::vector<v1::Case *> Cases;
  uint64_t Millis = 0;

  void mark() const {
    for (v1::Case *Case : Cases)
      Case->set_sample(true);
  }
};

} // namespace

Expected<FileFilter> FileFilter::create(const v1::Submission &Submission) {
  FileFilter Filter;
  for (StringRef Text : Submission.filters()) {
    Text.consume_front("./");
    Text = Text.trim('/');
    ASSIGN_OR_RETURN(GlobPattern Glob, parseGlob(Text));
    Filter.Texts.push_back(Text);
    Filter.Globs.push_back(std::move(Glob));
  }
  return Filter;
}

bool FileFilter::matches(StringRef File) const {
  const auto Matches = [&](StringRef Part) {
    return is_contained(Texts, Part) ||
           any_of(Globs, [&](const GlobPattern &G) { return G.match(Part); });
  };
  if (matchesAll())
    return true;
  for (StringRef Tail = File; !Tail.empty(); Tail = Tail.split('/').second) {
    for (size_t End = Tail.find('/'); End != StringRef::npos;
         End = Tail.find('/', End + 1))
      if (Matches(Tail.take_front(End)))
        return true;
    if (Matches(Tail))
      return true;
  }
  return false;
}

void markSample(v1::CaseList &List, const SampleBudget &Budget) {
  std::map<StringRef, std::map<uint64_t, FileCost>> ByTarget;
  for (v1::Case &Case : *List.mutable_cases()) {
    FileCost &File = ByTarget[Case.target()][xxh3_64bits(Case.file())];
    File.Cases.push_back(&Case);
    File.Millis += Case.estimated_millis();
  }
  for (const auto &ByHash : make_second_range(ByTarget)) {
    const auto Files = make_second_range(ByHash);
    size_t Cases = 0;
    uint64_t Millis = 0;
    for (const FileCost &File : Files) {
      if (Cases >= Budget.Cases || Millis >= Budget.Millis)
        break;
      // A file with very many RUN lines would stand for too much of the suite.
      if (File.Millis > Budget.MillisPerFile ||
          File.Cases.size() > Budget.Cases / 10)
        continue;
      File.mark();
      if (File.Cases.front()->head_only())
        continue;
      Cases += File.Cases.size();
      Millis += File.Millis;
    }
    if (Cases == 0)
      (*min_element(Files, [](const FileCost &A, const FileCost &B) {
        return A.Millis < B.Millis;
      })).mark();
  }
}

} // namespace regbench
