// Errors that carry the status a client is to see.

#ifndef REGBENCH_SERVICES_COORDINATOR_APIERROR_H
#define REGBENCH_SERVICES_COORDINATOR_APIERROR_H

#include "services/coordinator/store/Database.h"

#include <grpcpp/support/status_code_enum.h>

namespace regbench {

class ApiError : public llvm::ErrorInfo<ApiError> {
public:
  static inline char ID;

  ApiError(grpc::StatusCode Code, std::string Message)
      : Code(Code), Message(std::move(Message)) {}
  grpc::StatusCode code() const { return Code; }
  void log(llvm::raw_ostream &OS) const override { OS << Message; }
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }

private:
  grpc::StatusCode Code;
  std::string Message;
};

inline llvm::Error apiError(grpc::StatusCode Code, const llvm::Twine &Message) {
  return llvm::make_error<ApiError>(Code, Message.str());
}

/// Consumes \p E. An InputError is INVALID_ARGUMENT, and others are INTERNAL.
inline std::pair<grpc::StatusCode, std::string> classify(llvm::Error E) {
  grpc::StatusCode Code = !E                    ? grpc::OK
                          : E.isA<InputError>() ? grpc::INVALID_ARGUMENT
                                                : grpc::INTERNAL;
  std::string Message;
  llvm::handleAllErrors(
      std::move(E),
      [&](const ApiError &Known) {
        Code = Known.code();
        Message = Known.message();
      },
      [&](const StoreError &Stored) {
        using enum StoreError::Kind;
        Code = Stored.getKind() == Unavailable ? grpc::UNAVAILABLE
               : Stored.getKind() == NotFound  ? grpc::NOT_FOUND
                                               : grpc::FAILED_PRECONDITION;
        Message = Stored.message();
      },
      [&](const llvm::ErrorInfoBase &Other) { Message = Other.message(); });
  return {Code, Message};
}

} // namespace regbench

#endif
