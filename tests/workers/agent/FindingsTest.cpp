#include "support/FunctionNames.h"
#include "support/Process.h"
#include "tests/testing/Testing.h"
#include "workers/agent/reduce/TestFile.h"
#include "workers/explain/LineMap.h"

#include "llvm/ADT/StringExtras.h"

#include <random>

using namespace llvm;
using namespace regbench;
using namespace regbench::test;

TEST(FunctionNames, KeepOnlyTheQualifiedName) {
  for (const auto &[Name, Expected] :
       std::initializer_list<std::pair<StringRef, StringRef>>{
           {"_ZN4llvm12LiveRegUnits12stepBackwardERKNS_12MachineInstrE",
            "LiveRegUnits::stepBackward"},
           {"(anonymous namespace)::Impl::run(llvm::MachineFunction&) const",
            "Impl::run"},
           {"std::pair<int, bool> llvm::DenseMap<int, "
            "llvm::Foo<char>>::insert<int>(int&&)",
            "DenseMap::insert"},
           {"llvm::raw_ostream::operator<<(char const*)",
            "raw_ostream::operator<<"},
           {"llvm::Iterator<int>::operator++()", "Iterator::operator++"},
           {"llvm::Pointer<int>::operator->() const", "Pointer::operator->"},
           {"operator new(unsigned long)", "operator new"},
           {"run(int) const::$_0::operator()(int) const",
            "run::$_0::operator()"},
           {"myllvm::cooperator(int)", "myllvm::cooperator"},
           {"[code of libc.so.6]", "[code of libc.so.6]"},
           {"malloc", "malloc"}})
    EXPECT_EQ(shortenFunctionName(Name), Expected);
}

TEST(FileLineMap, MapsKeptEditedAndRemovedLines) {
  const FileLineMap Map(
      "a.cpp",
      {"first();\nif (isLive(Reg))\nunrelated();\nlast();\n",
       "added();\nfirst();\nint X;\nif (isLive(Reg, X))\nlast();\n"},
      "@@ -0,0 +1 @@\n@@ -2,2 +3,2 @@\n");
  EXPECT_EQ(Map.mapLine(v1::SIDE_BASE, 1), Map.mapLine(v1::SIDE_HEAD, 2));
  EXPECT_EQ(Map.mapLine(v1::SIDE_BASE, 2), Map.mapLine(v1::SIDE_HEAD, 4));
  EXPECT_EQ(Map.mapLine(v1::SIDE_BASE, 4), Map.mapLine(v1::SIDE_HEAD, 5));
  EXPECT_TRUE(Map.mapLine(v1::SIDE_HEAD, 1).IsChanged);
  EXPECT_FALSE(Map.mapLine(v1::SIDE_HEAD, 5).IsChanged);
  EXPECT_TRUE(Map.mapLine(v1::SIDE_BASE, 3).IsRemoved);
  EXPECT_EQ(Map.getText(Map.mapLine(v1::SIDE_BASE, 3)), "unrelated();");
}

TEST(ReducedTest, ChecksPassOnTheBaseAndFailOnTheHead) {
  const std::vector<std::string> Vocabulary = {
      "\tmov\tr0, r1",   "\tmov r0,  r10", "",  "\tpush {{r4}}",
      "\tldr r0, [[x]]", ".L1:",           "  "};
  const ScratchFolder Scratch = must(ScratchFolder::create());
  std::mt19937 Random(1);
  for (unsigned Trial = 0; Trial < 100; ++Trial) {
    std::vector<std::string> Base = {".text"};
    std::generate_n(std::back_inserter(Base), 10,
                    [&] { return Vocabulary[Random() % Vocabulary.size()]; });
    Base.emplace_back(".end");
    std::vector<std::string> Head = Base;
    const auto Position = Head.begin() + 1 + Random() % 10;
    Trial % 2 ? Head.erase(Position)
              : Head.insert(Position, Vocabulary[Random() % Vocabulary.size()]);

    const PerSide<std::string> Outputs = {join(Base, "\n") + "\n",
                                          join(Head, "\n") + "\n"};
    must(
        writeFile(Scratch / "test",
                  join(createChecks(Outputs.Base, Outputs.Head), "\n") + "\n"));
    for (const v1::Side Side : BothSides)
      EXPECT_EQ(
          must(runCommand({.Args = {releaseTool("FileCheck"),
                                    "--match-full-lines", Scratch / "test"},
                           .Input = Outputs[Side]}))
              .Status.Code,
          Side == v1::SIDE_HEAD)
          << Outputs[Side] << must(readFile(Scratch / "test"));
  }
}
