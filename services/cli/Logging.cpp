#include "services/cli/Logging.h"

#include "services/render/Words.h"
#include "support/Error.h"

#include <grpc/support/log.h>
#include <spdlog/cfg/env.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/rotating_file_sink.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

namespace regbench::cli {

namespace {

/// Escapes the control characters of a message, which may quote a file name.
class PrintableMessage final : public spdlog::custom_flag_formatter {
public:
  void format(const spdlog::details::log_msg &Message, const std::tm &,
              spdlog::memory_buf_t &Output) override {
    const std::string Text =
        printableLines({Message.payload.data(), Message.payload.size()});
    const llvm::StringRef Lines = llvm::StringRef(Text).rtrim('\n');
    Output.append(Lines.begin(), Lines.end());
  }
  std::unique_ptr<custom_flag_formatter> clone() const override {
    return std::make_unique<PrintableMessage>();
  }
};

} // namespace

static void logTo(spdlog::sink_ptr Sink, spdlog::level::level_enum Level) {
  auto Formatter = std::make_unique<spdlog::pattern_formatter>();
  Formatter->add_flag<PrintableMessage>('*').set_pattern(
      "[%Y-%m-%d %T.%e] [%l] %*");
  Sink->set_formatter(std::move(Formatter));
  spdlog::set_default_logger(
      std::make_shared<spdlog::logger>("", std::move(Sink)));
  spdlog::set_level(Level);
  spdlog::flush_on(spdlog::level::trace);
  spdlog::cfg::load_env_levels();
  // Whatever gRPC cannot do also comes back as an error with a remedy.
  gpr_set_log_function(
      [](gpr_log_func_args *Entry) { spdlog::debug("{}", Entry->message); });
}

void logToStandardError() {
  logTo(std::make_shared<spdlog::sinks::stderr_sink_mt>(), spdlog::level::info);
}

llvm::Error logToFile(const Path &File) {
  constexpr size_t MaxBytes = 4 << 20;
  try {
    logTo(std::make_shared<spdlog::sinks::rotating_file_sink_mt>(File.string(),
                                                                 MaxBytes, 1),
          spdlog::level::warn);
  } catch (const spdlog::spdlog_ex &Problem) {
    return failure(Problem.what());
  }
  return llvm::Error::success();
}

} // namespace regbench::cli
