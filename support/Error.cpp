#include "support/Error.h"

#include <cerrno>

using namespace llvm;

namespace regbench {

char CodedError::ID;
char InputError::ID;

static bool isDiskFull(std::error_code Code) {
  return Code == std::errc::no_space_on_device ||
         Code == std::error_condition(EDQUOT, std::generic_category());
}

bool isSubmissionFault(v1::ErrorCode Code) {
  return Code == v1::ERROR_CODE_INVALID_SUBMISSION ||
         Code == v1::ERROR_CODE_HEAD_BUILD_FAILED;
}

Error createError(v1::ErrorCode Code, const Twine &Message) {
  if (isSubmissionFault(Code))
    return make_error<InputError>(Code, Message.str());
  return make_error<CodedError>(Code, Message.str());
}

Error inputError(const Twine &Message) {
  return createError(v1::ERROR_CODE_INVALID_SUBMISSION, Message);
}

ErrorDetails takeErrorDetails(Error E) {
  ErrorDetails Details;
  handleAllErrors(
      std::move(E),
      [&](const CodedError &Coded) {
        Details = {Coded.getCode(), Coded.message()};
      },
      [&](const ErrorInfoBase &Other) {
        Details = {isDiskFull(Other.convertToErrorCode())
                       ? v1::ERROR_CODE_DISK_FULL
                       : v1::ERROR_CODE_UNSPECIFIED,
                   Other.message()};
      });
  return Details;
}

Error failure(const Twine &Message) { return createStringError(Message); }

Error systemError(const Twine &Action, std::error_code Code) {

  return createStringError(
      Code, "cannot " + Action + ": " + Code.message() +
                (isDiskFull(Code)
                     ? "; free some space, or put --state on another disk"
                     : ""));
}

Error errnoError(const Twine &Action) {
  return systemError(Action, errnoAsErrorCode());
}

} // namespace regbench
