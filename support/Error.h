// The errors that cross module boundaries.

#ifndef REGBENCH_SUPPORT_ERROR_H
#define REGBENCH_SUPPORT_ERROR_H

#include "regbench/v1/error_code.pb.h"

#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

#include <string>

namespace regbench {

/// An error that callers tell apart by its code, never by its message. The
/// message's first line names the cause and the remedy.
class CodedError : public llvm::ErrorInfo<CodedError> {
public:
  static char ID;

  CodedError(v1::ErrorCode Code, std::string Message)
      : Code(Code), Message(std::move(Message)) {}
  v1::ErrorCode getCode() const { return Code; }
  void log(llvm::raw_ostream &OS) const override { OS << Message; }
  std::error_code convertToErrorCode() const override {
    return std::make_error_code(std::errc::invalid_argument);
  }

private:
  v1::ErrorCode Code;
  std::string Message;
};

/// The user's input is at fault, so a retry would fail in the same way.
class InputError : public llvm::ErrorInfo<InputError, CodedError> {
public:
  static char ID;

  using ErrorInfo::ErrorInfo;
};

bool isSubmissionFault(v1::ErrorCode Code);

/// An InputError if isSubmissionFault(\p Code), and otherwise a CodedError.
llvm::Error createError(v1::ErrorCode Code, const llvm::Twine &Message);

/// createError with ERROR_CODE_INVALID_SUBMISSION.
llvm::Error inputError(const llvm::Twine &Message);

struct ErrorDetails {
  /// ERROR_CODE_UNSPECIFIED for success and for an error that has no code.
  v1::ErrorCode Code = v1::ERROR_CODE_UNSPECIFIED;
  std::string Message;
};

/// Consumes \p E. ENOSPC and EDQUOT give ERROR_CODE_DISK_FULL.
ErrorDetails takeErrorDetails(llvm::Error E);

/// A failure of the machine or of a tool, which another attempt may not have.
llvm::Error failure(const llvm::Twine &Message);

/// "cannot <Action>: <the system's reason>", with a remedy for a full disk.
llvm::Error systemError(const llvm::Twine &Action, std::error_code Code);

/// systemError with the current errno.
llvm::Error errnoError(const llvm::Twine &Action);

} // namespace regbench

/// Returns from the enclosing function if \p Expr, an llvm::Error, is set.
#define RETURN_IF_ERROR(Expr)                                                  \
  do {                                                                         \
    if (llvm::Error ReturnedError = (Expr))                                    \
      return ReturnedError;                                                    \
  } while (false)

/// Moves the value of \p Expr, an llvm::Expected, into \p Target (a declaration
/// or a variable), or returns its error from the enclosing function.
#define ASSIGN_OR_RETURN(Target, Expr)                                         \
  REGBENCH_ASSIGN(REGBENCH_JOIN(ValueOrError, __LINE__), Target, Expr)
#define REGBENCH_ASSIGN(Temporary, Target, Expr)                               \
  auto Temporary = (Expr);                                                     \
  if (!Temporary)                                                              \
    return Temporary.takeError();                                              \
  Target = std::move(*Temporary)
#define REGBENCH_JOIN(A, B) REGBENCH_JOIN_EXPANDED(A, B)
#define REGBENCH_JOIN_EXPANDED(A, B) A##B

#endif
