// A pool of PostgreSQL connections. The other headers of this directory are the
// repositories, whose typed functions take a Session.

#ifndef REGBENCH_SERVICES_COORDINATOR_STORE_DATABASE_H
#define REGBENCH_SERVICES_COORDINATOR_STORE_DATABASE_H

#include "support/Error.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <memory>
#include <stop_token>

namespace regbench {

/// An outcome of a repository function that callers can act on.
class StoreError : public llvm::ErrorInfo<StoreError> {
public:
  enum class Kind {
    /// The database does not answer, and a retry may succeed.
    Unavailable,
    NotFound,
    /// The record exists, but not in a state that allows the operation.
    InvalidState
  };
  static inline char ID;

  StoreError(Kind Cause, const llvm::Twine &Message)
      : Cause(Cause), Message(Message.str()) {}
  Kind getKind() const { return Cause; }
  void log(llvm::raw_ostream &OS) const override { OS << Message; }
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }

private:
  Kind Cause;
  std::string Message;
};

/// An item of a paged list, with the key that the next page can start after.
template <typename T> struct Keyed {
  int64_t Key = 0;
  T Item;
};

namespace sql {
struct Statement;
class Value;
struct Table;
} // namespace sql

// Workers have a regbench::Session too, and both are linked into one program.
inline namespace store {

/// Where statements run: the database itself, or a transaction on it.
class Session {
public:
  virtual ~Session() = default;

  /// For the repositories; see Sql.h.
  virtual llvm::Expected<sql::Table>
  runStatement(const sql::Statement &Query,
               llvm::ArrayRef<sql::Value> Parameters) = 0;
};

} // namespace store

class Transaction : public store::Session {
public:
  virtual llvm::Error runScript(llvm::StringRef Sql) = 0;
};

/// Any thread may use it. Lost connections are replaced.
class Database : public store::Session {
public:
  /// Connects, and brings the schema up to date.
  static llvm::Expected<std::unique_ptr<Database>> open(std::string Url);

  /// Commits if \p Body succeeds. After a deadlock or a lost connection, \p
  /// Body runs again.
  virtual llvm::Error
  transact(llvm::function_ref<llvm::Error(Transaction &)> Body) = 0;

  enum class Topic { Tasks, Runs };

  /// Passes on the topic of each notification, until \p Stop or an error.
  virtual llvm::Error listen(llvm::function_ref<void(Topic)> OnTopic,
                             const std::stop_token &Stop) = 0;
};

} // namespace regbench

#endif
