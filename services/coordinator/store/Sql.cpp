#include "services/coordinator/store/Sql.h"

#include "support/Bytes.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/JSON.h"

#include <charconv>
#include <cmath>
#include <google/protobuf/util/time_util.h>

using namespace llvm;

namespace regbench::sql {

Value::Value(StringRef Text) : Text(toText(Text)) {}

Value::Value(double Number) {
  raw_string_ostream(Text) << format("%.17g", Number);
}

Value::Value(const google::protobuf::EnumDescriptor &Type, int Number) {
  const auto *Enumerator = Type.FindValueByNumber(Number);
  Text = (Enumerator ? Enumerator : Type.value(0))->name();
}

Value Value::fromBytes(StringRef Bytes) {
  Value Parameter;
  Parameter.Text = "\\x" + toHex(Bytes);
  return Parameter;
}

Value Value::fromMessage(const google::protobuf::MessageLite &Message) {
  return fromBytes(pack(Message));
}

Value Value::fromArray(ArrayRef<Value> Elements) {
  Value Parameter;
  std::string &Literal = Parameter.Text = "{";
  for (const Value &Element : Elements) {
    Literal += Literal.size() == 1 ? "\"" : ",\"";
    for (const char C : Element.Text) {
      if (C == '"' || C == '\\')
        Literal += '\\';
      Literal += C;
    }
    Literal += '"';
  }
  Literal += '}';
  return Parameter;
}

StringRef Row::findField(StringRef Column) {
  const size_t ColumnCount = Result.ColumnNames.size();
  // Most decoders read the columns in order.
  for (size_t Step = 0; Step < ColumnCount; ++Step) {
    const size_t Offset = NextColumn;
    NextColumn = Offset + 1 == ColumnCount ? 0 : Offset + 1;
    if (Result.ColumnNames[Offset] == Column)
      return Result.Fields[Index * ColumnCount + Offset];
  }
  Problem = "there is no column " + Column.str();
  return {};
}

template <typename T> static bool parseNumber(StringRef Text, T &Number) {
  const auto [End, Code] = std::from_chars(Text.begin(), Text.end(), Number);
  return Code == std::errc() && End == Text.end();
}

Error Row::takeError(const Statement &Query) const {
  if (Problem.empty())
    return Error::success();
  return failure("statement " + StringRef(Query.Name) + ": " + Problem);
}

bool Row::parseField(StringRef Text, std::string &Field) {
  Field = Text;
  return true;
}

bool Row::parseField(StringRef Text, bool &Field) {
  Field = Text == "t";
  return Field || Text == "f";
}

bool Row::parseField(StringRef Text, int64_t &Field) {
  return parseNumber(Text, Field);
}

bool Row::parseField(StringRef Text, double &Field) {
  return parseNumber(Text, Field);
}

bool Row::parseField(StringRef Text, Bytes &Field) {
  return Text.consume_front("\\x") && tryGetFromHex(Text, Field.Content);
}

bool Row::parseField(StringRef Text, std::vector<std::string> &Field) {
  return !errorToBool(
      json::parse<std::vector<std::string>>(Text).moveInto(Field));
}

bool Row::parseField(StringRef Text, google::protobuf::Timestamp &Field) {
  double Seconds = 0;
  const bool Parsed = parseNumber(Text, Seconds);
  Field = google::protobuf::util::TimeUtil::MicrosecondsToTimestamp(
      std::llround(Seconds * 1e6));
  return Parsed;
}

bool Row::parseField(StringRef Text, google::protobuf::MessageLite &Field) {
  Bytes Frame;
  return parseField(Text, Frame) &&
         (Frame.Content.empty() || !errorToBool(unpack(Frame.Content, Field)));
}

Error execute(Session &Db, const Statement &Query, ArrayRef<Value> Parameters) {
  return Db.runStatement(Query, Parameters).takeError();
}

Expected<bool> hasRow(Session &Db, const Statement &Query,
                      ArrayRef<Value> Parameters) {
  ASSIGN_OR_RETURN(const Table Result, Db.runStatement(Query, Parameters));
  return Result.RowCount != 0;
}

Error forEachRow(Session &Db, const Statement &Query,
                 ArrayRef<Value> Parameters, function_ref<void(Row &)> Visit) {
  ASSIGN_OR_RETURN(const Table Result, Db.runStatement(Query, Parameters));
  for (size_t Index = 0; Index < Result.RowCount; ++Index) {
    Row Fields(Result, Index);
    Visit(Fields);
    RETURN_IF_ERROR(Fields.takeError(Query));
  }
  return Error::success();
}

std::vector<Value> transposeTuples(int64_t Owner, std::vector<Tuple> Tuples) {
  std::vector<Value> Parameters = {Owner};
  for (size_t Index = 0; Index < Tuples.front().size(); ++Index) {
    std::vector<Value> Column;
    for (Tuple &Fields : Tuples)
      Column.push_back(std::move(Fields[Index]));
    Parameters.push_back(Value::fromArray(Column));
  }
  return Parameters;
}

Error createNotFoundError(const Twine &Message) {
  return make_error<StoreError>(StoreError::Kind::NotFound, Message);
}

Error createInvalidStateError(const Twine &Message) {
  return make_error<StoreError>(StoreError::Kind::InvalidState, Message);
}

} // namespace regbench::sql
