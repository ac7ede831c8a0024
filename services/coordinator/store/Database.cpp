// The only file that calls libpqxx. It keeps to what 6.4 and 7.x both have.

#include "services/coordinator/store/Database.h"

#include "services/coordinator/store/Schema.h"
#include "services/coordinator/store/Sql.h"
#include "support/Process.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/ScopeExit.h"

#include <pqxx/pqxx>

#include <condition_variable>
#include <fcntl.h>
#include <format>
#include <mutex>

// Later 7.x releases deprecate those calls for ones that 6.4 lacks.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

using namespace llvm;

namespace regbench {
namespace {

constexpr unsigned MaxConnections = 16;
constexpr unsigned MaxTries = 3;

struct Connection {
  explicit Connection(const std::string &Url) : Link(Url) {
#if PQXX_VERSION_MAJOR < 7
    Link.inhibit_reactivation(true);
#endif
    Link.set_client_encoding("UTF8");
    // Compiling these short statements would cost more than running them.
    pqxx::nontransaction(Link).exec("SET jit = off; SET bytea_output = hex");
  }

  pqxx::connection Link;
  /// By the address of a statement's text, since statements of different files
  /// can have one name.
  DenseMap<const char *, std::string> PreparedNames;
};

/// Turns the library's exceptions into errors.
Error guarded(function_ref<Error()> Body) {
  const auto Describe = [](const std::exception &E) {
    return "database: " + StringRef(E.what()).split('\n').first.str();
  };
  try {
    return Body();
  } catch (const pqxx::sql_error &E) {
    // Lost connections, rollbacks, a lack of resources, and shutdowns.
    const std::string Class = E.sqlstate().substr(0, 2);
    if (is_contained({"", "08", "40", "53", "57"}, Class))
      return make_error<StoreError>(StoreError::Kind::Unavailable, Describe(E));
    return E.sqlstate() == "2201B" ? inputError("the pattern is not valid")
                                   : failure(Describe(E));
  } catch (const pqxx::failure &E) {
    return make_error<StoreError>(StoreError::Kind::Unavailable, Describe(E));
  } catch (const std::exception &E) {
    return failure(Describe(E));
  }
}

class OpenTransaction final : public Transaction {
public:
  OpenTransaction(Connection &On, pqxx::transaction_base &Work)
      : On(On), Work(Work) {}

  Expected<sql::Table> runStatement(const sql::Statement &Query,
                                    ArrayRef<sql::Value> Parameters) override {
    std::vector<const char *> Texts;
    for (const sql::Value &Parameter : Parameters)
      Texts.push_back(Parameter.getText().c_str());
    sql::Table Table;
    RETURN_IF_ERROR(guarded([&] {
      std::string &Name = On.PreparedNames[Query.Text.data()];
      if (Name.empty()) {
        const std::string Unique = std::format(
            "{}_{}", Query.Name, static_cast<const void *>(Query.Text.data()));
        On.Link.prepare(Unique, std::string(Query.Text));
        Name = Unique;
      }
      const pqxx::result Result =
          Work.exec_prepared(Name, pqxx::prepare::make_dynamic_params(Texts));
      for (decltype(Result.columns()) Index = 0; Index < Result.columns();
           ++Index)
        Table.ColumnNames.emplace_back(Result.column_name(Index));
      Table.RowCount = Result.size();
      Table.Fields.reserve(Table.RowCount * Table.ColumnNames.size());
      // Dereferencing an iterator with * would copy the result's shared
      // pointers.
      for (auto Row = Result.begin(), RowEnd = Result.end(); Row != RowEnd;
           ++Row)
        for (auto Field = Row->begin(), End = Row->end(); Field != End;
             ++Field) {
          const StringRef Text(Field->c_str(), Field->size());
          Table.Fields.push_back(Text.empty() && Field->is_null() ? StringRef()
                                                                  : Text);
        }
      Table.Storage = std::make_shared<pqxx::result>(Result);
      return Error::success();
    }));
    return Table;
  }

  Error runScript(StringRef Sql) override {
    return guarded([&] {
      Work.exec(Sql.str());
      return Error::success();
    });
  }

private:
  Connection &On;
  pqxx::transaction_base &Work;
};

class Receiver final : public pqxx::notification_receiver {
public:
  Receiver(pqxx::connection &Link, function_ref<void(Database::Topic)> OnTopic)
      : notification_receiver(Link, "regbench"), OnTopic(OnTopic) {}
  void operator()(const std::string &Topic, int) override {
    OnTopic(Topic == "tasks" ? Database::Topic::Tasks : Database::Topic::Runs);
  }

private:
  function_ref<void(Database::Topic)> OnTopic;
};

class Pool final : public Database {
public:
  explicit Pool(std::string Url) : Url(std::move(Url)) {}

  Expected<sql::Table> runStatement(const sql::Statement &Query,
                                    ArrayRef<sql::Value> Parameters) override {
    sql::Table Table;
    RETURN_IF_ERROR(run<pqxx::nontransaction>([&](Transaction &Tx) {
      return Tx.runStatement(Query, Parameters).moveInto(Table);
    }));
    return Table;
  }

  Error transact(function_ref<Error(Transaction &)> Body) override {
    return run<pqxx::work>(Body);
  }

  Error listen(function_ref<void(Database::Topic)> OnTopic,
               const std::stop_token &Stop) override {
    return guarded([&] {
      Connection Own(Url);
      const pqxx::quiet_errorhandler Quiet(Own.Link);
      Receiver Listening(Own.Link, OnTopic);
      const Descriptor Socket(::fcntl(Own.Link.sock(), F_DUPFD_CLOEXEC, 0));
      do
        Own.Link.get_notifs();
      while (Own.Link.is_open() && !Stop.stop_requested() &&
             waitReadable(Socket, std::nullopt, Stop) == Readiness::Ready);
      return Error::success();
    });
  }

private:
  template <typename WorkT> Error run(function_ref<Error(Transaction &)> Body) {
    std::unique_ptr<Connection> Held = take();
    const scope_exit GiveBack([&] { giveBack(std::move(Held)); });
    for (unsigned Try = 1;; ++Try) {
      Error E = guarded([&]() -> Error {
        if (!Held)
          Held = std::make_unique<Connection>(Url);
        const pqxx::quiet_errorhandler Quiet(Held->Link);
        WorkT Work(Held->Link);
        OpenTransaction Tx(*Held, Work);
        RETURN_IF_ERROR(Body(Tx));
        Work.commit();
        return Error::success();
      });
      bool IsUnavailable = false;
      E = handleErrors(std::move(E), [&](std::unique_ptr<StoreError> Cause) {
        IsUnavailable = Cause->getKind() == StoreError::Kind::Unavailable;
        return Error(std::move(Cause));
      });
      if (!E)
        return E;
      if (IsUnavailable || !(E.isA<StoreError>() || E.isA<CodedError>()))
        Held.reset();
      if (!IsUnavailable || Try == MaxTries)
        return E;
      consumeError(std::move(E));
    }
  }

  /// Waits for a place in the pool. Null if the place has no connection yet.
  std::unique_ptr<Connection> take() {
    std::unique_lock Lock(Mutex);
    Freed.wait(Lock, [&] { return InUse < MaxConnections; });
    ++InUse;
    return Idle.empty() ? nullptr : Idle.pop_back_val();
  }

  void giveBack(std::unique_ptr<Connection> Held) {
    const std::lock_guard Lock(Mutex);
    --InUse;
    if (Held)
      Idle.push_back(std::move(Held));
    Freed.notify_one();
  }

  const std::string Url;
  std::mutex Mutex;
  std::condition_variable Freed;
  SmallVector<std::unique_ptr<Connection>> Idle;
  unsigned InUse = 0;
};

} // namespace

Expected<std::unique_ptr<Database>> Database::open(std::string Url) {
  auto Opened = std::make_unique<Pool>(std::move(Url));
  if (Error E = Opened->transact(migrate))
    return E.isA<InputError>()
               ? std::move(E)
               : failure(toString(std::move(E)) +
                         "; check --database, and that PostgreSQL is running");
  return Opened;
}

} // namespace regbench
