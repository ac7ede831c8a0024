// Times one compile natively and under the counter, side by side.
//
//   counter-benchmark ROUNDS LLC ARGUMENT...

#include "benchmarks/Timing.h"
#include "support/Error.h"
#include "support/Process.h"
#include "workers/probe/Probe.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace regbench;

static double median(std::vector<double> Values) {
  sort(Values);
  return Values[Values.size() / 2];
}

int main(int Count, char **Args) {
  const ExitOnError Must("counter-benchmark: ");
  if (Count < 4 || std::atoi(Args[1]) < 1)
    Must(failure("usage: counter-benchmark ROUNDS LLC ARGUMENT..."));
  const Command Plain{{Args + 2, Args + Count}};
  const Invocation Case{.Args = {Args + 3, Args + Count}, .Folder = "."};

  std::vector<double> Native, Cold, Warm;
  Execution Counted;
  for (int Round = std::atoi(Args[1]); Round > 0; --Round) {
    std::string Output;
    Native.push_back(
        measureSeconds([&] { Output = Must(commandOutput(Plain)); }));
    const std::unique_ptr<Probe> Llc = Probe::create({Args[2]});
    for (std::vector<double> *Times : {&Cold, &Warm})
      Times->push_back(
          measureSeconds([&] { Counted = Must(Llc->run(Case, {})); }));
    if (Counted.Rows.empty() || Counted.Result.Stdout != Output)
      Must(failure("the counted run failed or gave another output"));
  }
  outs() << formatv("instructions        {0}\n"
                    "native              {1:f3} s\n"
                    "counted, first case {2:f3} s  {3:f2}x\n"
                    "counted, later case {4:f3} s  {5:f2}x\n",
                    sum_of(make_second_range(Counted.Rows), uint64_t(0)),
                    median(Native), median(Cold), median(Cold) / median(Native),
                    median(Warm), median(Warm) / median(Native));
}
