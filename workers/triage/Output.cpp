// Cleans and splits the streams of a run.

#include "workers/triage/Output.h"

#include "workers/triage/Noise.h"

#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace regbench::triage {

Output::Output(const Outcome &Run) {
  add("stdout", Run.Stdout, formatOf(Run.Stdout));
  for (const OutputFile &File : Run.Files)
    add("./" + File.Name, File.Content, formatOf(File.Content));
  add("stderr", Run.Stderr, Format::Log);
}

void Output::add(std::string Name, StringRef Content, Format Form) {
  if (Form == Format::Log)
    Content = Cleaned.emplace_back(withoutNoise(Content));
  else if (Form == Format::Mir && Content.contains("<0x"))
    Content = Cleaned.emplace_back(withoutAddresses(Content));
  if (!Content.empty())
    Streams.push_back({std::move(Name), splitListing(Content, Form)});
}

Fingerprint Output::fingerprint() const {
  Fingerprint Print;
  for (const Stream &S : Streams) {
    std::string Order;
    for (const Part &Piece : S.Content.Parts) {
      Print[keyOf(S.Name, &Piece)] = xxh3_64bits(Piece.Text);
      if (!Piece.Function.empty())
        Order += Piece.Key + "\n";
    }
    Print[keyOf(S.Name, nullptr)] = xxh3_64bits(Order);
  }
  return Print;
}

std::string keyOf(StringRef StreamName, const Part *Piece) {
  return StreamName.str() + "\n" + (Piece ? Piece->Key : "order");
}

StringRef productOf(const Outcome &Run) {
  if (!Run.Stdout.empty())
    return Run.Stdout;
  for (const OutputFile &File : Run.Files)
    if (!File.Content.empty() && formatOf(File.Content) != Format::Log)
      return File.Content;
  return "";
}

} // namespace regbench::triage
