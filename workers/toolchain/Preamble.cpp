#include "workers/toolchain/Preamble.h"

#include "support/Bytes.h"
#include "support/Error.h"
#include "workers/toolchain/PrecompiledHeaders.h"
#include "workers/toolchain/source/Checkout.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace regbench::toolchain {

std::vector<StringRef> listLeadingIncludes(StringRef Source) {
  static const Regex Include(
      R"(^#include *("[^"]+\.h|<[^>.]+(\.h)?)[">] *(//.*)?$)");
  std::vector<StringRef> Headers;
  SmallVector<StringRef> Match;
  for (StringRef Line : split(Source, '\n')) {
    Line = Line.trim();
    if (Line.ends_with("\\"))
      break;
    if (Include.match(Line, &Match))
      Headers.push_back(Match[1]);
    else if (!Line.empty() && !Line.starts_with("//"))
      break;
  }
  return Headers;
}

Expected<std::vector<std::string>>
obtainPreamble(const Workspace &Work, const Snapshot &Files,
               ArrayRef<std::string> Command, ArrayRef<std::string> Inputs) {
  const std::string &Source = Command.back();
  ASSIGN_OR_RETURN(const std::string Text, readFile(Work.folder() / Source));
  std::vector<std::string> Args = Command.drop_back().vec();
  const std::vector<StringRef> Headers = listLeadingIncludes(Text);
  if (Headers.empty())
    return std::vector<std::string>();
  for (const StringRef Header : Headers) {
    // -include does not search the directory of the source file.
    const std::string Sibling =
        (Path(Source).parent_path() / Header.drop_front().str())
            .lexically_normal();
    append_values(Args, "-include",
                  Header.starts_with("\"") && Files.Sources.contains(Sibling)
                      ? Sibling
                      : Header.drop_front().str());
  }
  // A checkout changes modification times, and the key covers the content.
  append_values(Args, "-fpch-instantiate-templates", "-Xclang",
                "-fno-pch-timestamp", "-xc++-header", "/dev/null");

  // The result holds absolute paths.
  std::vector<std::string> Parts = Args;
  Parts.push_back(Work.folder());
  for (const std::string &Input : Inputs)
    if (Input != Source)
      Parts.push_back(Input + '\0' + Files.idOf(Input));
  const std::string Key = Work.keyOf(std::move(Parts));
  // Two units of a batch can have one key.
  const std::string Directory = "out/preamble-" + digestOfParts({Key, Source}),
                    Output = Directory + "/header.pch";
  RETURN_IF_ERROR(removeAll(Work.folder() / Directory));
  if (const std::optional<FileIds> Cached = Work.findResult(Key)) {
    RETURN_IF_ERROR(
        Work.cache().linkBlob(Cached->begin()->second, Work.folder() / Output));
  } else {
    append_values(Args, "-o", Output);
    ASSIGN_OR_RETURN(const bool IsCompiled,
                     runPrecompiler(Work, Args, Directory));
    if (!IsCompiled)
      return std::vector<std::string>();
    RETURN_IF_ERROR(verifyCheckout(Files, Work.folder(), Inputs));
    ASSIGN_OR_RETURN(const auto Content, mapFile(Work.folder() / Output));
    ASSIGN_OR_RETURN(const std::string Digest,
                     Work.cache().addBlob(Tier::Private, Content->getBuffer()));
    RETURN_IF_ERROR(
        Work.addResult(Tier::Private, Key, {{"header.pch", Digest}}));
  }
  return std::vector<std::string>{"-include-pch", Output};
}

} // namespace regbench::toolchain
