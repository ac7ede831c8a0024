#include "services/cli/Progress.h"

#include "services/cli/Console.h"
#include "services/render/Terminal.h"
#include "services/render/Words.h"
#include "support/Sleep.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Process.h"

#include <sys/ioctl.h>
#include <unistd.h>

using namespace llvm;
using std::chrono::milliseconds;
using std::chrono::steady_clock;

namespace regbench::cli {

constexpr double SecondsBeforeEstimate = 2;
constexpr double SecondsBeforeNewActivity = 3;
constexpr double SecondsBetweenLines = 20;

void ProgressMeter::update(const v1::Progress &Latest, double Now) {
  if (Latest.done() < Current.done() ||
      (Latest.activity() != Current.activity() &&
       (Latest.total() != Current.total() || !Latest.total()))) {
    Began = Advanced = Now;
    DoneAtFirst = Latest.done();
  } else if (Latest.done() > Current.done()) {
    Advanced = Now;
  }
  Current = Latest;
}

std::string ProgressMeter::describe(double Now, size_t BarColumns) const {
  std::string Text = activity().empty() ? "waiting for a worker" : activity();
  const uint64_t Total = Current.total(),
                 Done = std::min(Current.done(), Total);
  if (!Total)
    return Text + ", " + duration(Now - Began);
  if (BarColumns) {
    const size_t Filled = BarColumns * Done / Total;
    Text = "[" + std::string(Filled, '#') +
           std::string(BarColumns - Filled, '.') + "] " + Text;
  }
  Text += " " + utostr(100 * Done / Total) + "%";
  if (Done <= DoneAtFirst || Done == Total ||
      Advanced - Began < SecondsBeforeEstimate)
    return Text;
  const double Left =
      (Advanced - Began) * (Total - Done) / (Done - DoneAtFirst);
  return Text + ", " + duration(std::max(1.0, Left - (Now - Advanced))) +
         " left";
}

ProgressDisplay::ProgressDisplay()
    : OnTerminal(sys::Process::StandardErrIsDisplayed() &&
                 sys::Process::GetEnv("TERM") != "dumb"),
      Start(steady_clock::now()), Ticker([this](const std::stop_token &Done) {
        while (sleepFor(milliseconds(250), Done)) {
          const std::lock_guard Lock(Mutex);
          draw();
        }
        erase();
      }) {}

double ProgressDisplay::now() const {
  return std::chrono::duration<double>(steady_clock::now() - Start).count();
}

void ProgressDisplay::update(const v1::Progress &Latest) {
  const std::lock_guard Lock(Mutex);
  Meter.update(Latest, now());
}

void ProgressDisplay::announce(const std::string &Message) {
  const std::lock_guard Lock(Mutex);
  erase();
  tell(printable(Message));
}

void ProgressDisplay::erase() const {
  if (OnTerminal)
    writeDiagnostic("\r\x1b[K");
}

void ProgressDisplay::draw() {
  const double Now = now();
  if (OnTerminal) {
    winsize Window{};
    ::ioctl(STDERR_FILENO, TIOCGWINSZ, &Window);
    const size_t Columns = Window.ws_col ? Window.ws_col : 80;
    const std::string Text = printable(Meter.describe(Now, Columns / 4));
    writeDiagnostic("\r" + fitting(Text, Columns - 1).str() + "\x1b[K");
  } else if (Now - LastLineTime >= (Meter.activity() == LastLineActivity
                                        ? SecondsBetweenLines
                                        : SecondsBeforeNewActivity)) {
    tell(printable(Meter.describe(Now, 0)));
    LastLineTime = Now;
    LastLineActivity = Meter.activity();
  }
}

} // namespace regbench::cli
