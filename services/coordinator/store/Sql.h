// Statements, parameters and rows. Only the repositories include this header.

#ifndef REGBENCH_SERVICES_COORDINATOR_STORE_SQL_H
#define REGBENCH_SERVICES_COORDINATOR_STORE_SQL_H

#include "services/coordinator/store/Database.h"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/generated_enum_reflection.h>
#include <google/protobuf/timestamp.pb.h>

#include <chrono>
#include <optional>
#include <vector>

namespace regbench::sql {

struct Statement {
  std::string_view Name, Text;
};

/// The content of a .sql file, in which a line "-- name: NAME" starts each
/// statement.
struct File {
  std::string_view Text;

  /// A \p Name that the file lacks is a compile error.
  consteval Statement operator[](std::string_view Name) const {
    constexpr std::string_view Marker = "-- name: ";
    for (size_t Start = Text.find(Marker);;) {
      // substr throws once Start is npos.
      const std::string_view Rest = Text.substr(Start).substr(Marker.size());
      Start = Text.find(Marker, Start + 1);
      if (Rest.substr(0, Rest.find('\n')) == Name)
        return {Name, Rest.substr(0, Rest.find(Marker)).substr(Name.size())};
    }
  }
};

template <typename T>
concept ProtoEnum = google::protobuf::is_proto_enum<T>::value;

/// A statement's parameter, in PostgreSQL's text form.
class Value {
public:
  Value(llvm::StringRef Text);
  Value(const std::string &Text) : Value(llvm::StringRef(Text)) {}
  Value(const char *Text) : Value(llvm::StringRef(Text)) {}
  template <std::integral T> Value(T Number) : Text(std::to_string(Number)) {}
  Value(double Number);
  Value(std::chrono::milliseconds Time) : Value(Time.count()) {}
  /// An enumerator is stored by its name.
  template <ProtoEnum T>
  Value(T Enumerator)
      : Value(*google::protobuf::GetEnumDescriptor<T>(), Enumerator) {}

  static Value fromBytes(llvm::StringRef Bytes);
  /// \p Message as one zstd frame.
  static Value fromMessage(const google::protobuf::MessageLite &Message);
  static Value fromArray(llvm::ArrayRef<Value> Elements);
  template <typename RangeT> static Value fromRange(const RangeT &Elements) {
    return fromArray(std::vector<Value>(Elements.begin(), Elements.end()));
  }

  const std::string &getText() const { return Text; }

private:
  Value() = default;
  Value(const google::protobuf::EnumDescriptor &Type, int Number);

  std::string Text;
};

/// The values of one row that is to be inserted.
using Tuple = std::vector<Value>;

/// A statement's result, in PostgreSQL's text form.
struct Table {
  std::vector<std::string> ColumnNames;
  size_t RowCount = 0;
  /// In row-major order. NULL has a null data().
  std::vector<llvm::StringRef> Fields;
  /// Owns the memory that Fields points into.
  std::shared_ptr<const void> Storage;
};

/// The content of a bytea column.
struct Bytes {
  std::string Content;
};

/// Reads one row by column name. A missing column, a NULL that is not read as a
/// std::optional, or a malformed value fails the query that decodes the row.
class Row {
public:
  Row(const Table &Result, size_t Index) : Result(Result), Index(Index) {}

  template <typename T> std::optional<T> getOptional(llvm::StringRef Column) {
    const llvm::StringRef Text = findField(Column);
    if (!Text.data())
      return std::nullopt;
    T Field{};
    if (!parseField(Text, Field))
      Problem = "column " + Column.str() + " is malformed";
    return Field;
  }

  template <typename T> T get(llvm::StringRef Column) {
    std::optional<T> Field = getOptional<T>(Column);
    if (!Field && Problem.empty())
      Problem = "column " + Column.str() + " is NULL";
    return Field ? std::move(*Field) : T{};
  }

  size_t getTableRowCount() const { return Result.RowCount; }

  llvm::Error takeError(const Statement &Query) const;

private:
  /// NULL has a null data().
  llvm::StringRef findField(llvm::StringRef Column);

  static bool parseField(llvm::StringRef Text, std::string &Field);
  static bool parseField(llvm::StringRef Text, bool &Field);
  static bool parseField(llvm::StringRef Text, int64_t &Field);
  static bool parseField(llvm::StringRef Text, double &Field);
  static bool parseField(llvm::StringRef Text, Bytes &Field);
  /// From a JSON array, as to_json gives it.
  static bool parseField(llvm::StringRef Text, std::vector<std::string> &Field);
  /// From seconds since the epoch, as extract(epoch FROM ...) gives them.
  static bool parseField(llvm::StringRef Text,
                         google::protobuf::Timestamp &Field);
  /// From one zstd frame. An empty value is an empty message.
  static bool parseField(llvm::StringRef Text,
                         google::protobuf::MessageLite &Field);
  template <ProtoEnum T>
  static bool parseField(llvm::StringRef Text, T &Field) {
    const auto *Enumerator =
        google::protobuf::GetEnumDescriptor<T>()->FindValueByName(Text.str());
    Field = T(Enumerator ? Enumerator->number() : 0);
    return Enumerator;
  }

  const Table &Result;
  size_t Index;
  /// Where the next search for a column starts.
  size_t NextColumn = 0;
  std::string Problem;
};

llvm::Error execute(Session &Db, const Statement &Query,
                    llvm::ArrayRef<Value> Parameters = {});

/// Whether \p Query returns a row.
llvm::Expected<bool> hasRow(Session &Db, const Statement &Query,
                            llvm::ArrayRef<Value> Parameters = {});

/// Calls \p Visit with each row.
llvm::Error forEachRow(Session &Db, const Statement &Query,
                       llvm::ArrayRef<Value> Parameters,
                       llvm::function_ref<void(Row &)> Visit);

/// What \p Decode makes of each row.
template <typename DecodeT, typename T = std::invoke_result_t<DecodeT, Row &>>
llvm::Expected<std::vector<T>> selectAll(Session &Db, const Statement &Query,
                                         llvm::ArrayRef<Value> Parameters,
                                         DecodeT Decode) {
  std::vector<T> Records;
  RETURN_IF_ERROR(forEachRow(Db, Query, Parameters, [&](Row &Fields) {
    Records.reserve(Fields.getTableRowCount());
    Records.push_back(Decode(Fields));
  }));
  return Records;
}

/// What \p Decode makes of the only row. Nothing if there is no row.
template <typename DecodeT, typename T = std::invoke_result_t<DecodeT, Row &>>
llvm::Expected<std::optional<T>> selectOne(Session &Db, const Statement &Query,
                                           llvm::ArrayRef<Value> Parameters,
                                           DecodeT Decode) {
  std::optional<T> Record;
  RETURN_IF_ERROR(forEachRow(Db, Query, Parameters,
                             [&](Row &Fields) { Record = Decode(Fields); }));
  return Record;
}

/// selectOne for a statement that always returns a row.
template <typename DecodeT, typename T = std::invoke_result_t<DecodeT, Row &>>
llvm::Expected<T> selectValue(Session &Db, const Statement &Query,
                              llvm::ArrayRef<Value> Parameters,
                              DecodeT Decode) {
  ASSIGN_OR_RETURN(std::optional<T> Record,
                   selectOne(Db, Query, Parameters, Decode));
  if (!Record)
    return failure("statement " + llvm::StringRef(Query.Name) +
                   " returned no row");
  return std::move(*Record);
}

/// A decoder that reads one column.
template <typename T> auto readColumn(llvm::StringRef Column) {
  return [Column](Row &Fields) { return Fields.get<T>(Column); };
}

/// The parameters \p Owner and then one array for each column of \p Tuples,
/// which is not empty.
std::vector<Value> transposeTuples(int64_t Owner, std::vector<Tuple> Tuples);

llvm::Error createNotFoundError(const llvm::Twine &Message);
llvm::Error createInvalidStateError(const llvm::Twine &Message);

} // namespace regbench::sql

#endif
