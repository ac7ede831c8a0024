#include "services/coordinator/web/JsonApi.h"

#include "services/coordinator/api/Listing.h"
#include "services/coordinator/api/Queries.h"
#include "services/coordinator/api/Questions.h"
#include "services/coordinator/store/Workers.h"
#include "services/coordinator/web/Access.h"
#include "services/render/Render.h"
#include "support/Bytes.h"

#include "llvm/Support/JSON.h"

#include <google/protobuf/util/json_util.h>

using namespace llvm;

namespace regbench {
namespace {

struct ApiCall {
  Backend &Shared;
  const HttpRequest &Http;
  /// Empty unless the path names a run.
  std::string RunName;
};

/// Sets \p Request from the query, and its `name` or `parent` from the path.
Error parseRequest(const ApiCall &Call, google::protobuf::Message &Request) {
  const auto &Type = *Request.GetDescriptor();
  json::Object Fields;
  for (const auto &[Name, Value] : Call.Http.parseQuery()) {
    const auto *Field = Type.FindFieldByCamelcaseName(Name);
    if (!Field && !(Field = Type.FindFieldByName(Name)))
      return inputError("the parameter '" + Name + "' is not a field of " +
                        Type.name());
    if (Field->is_repeated())
      Fields.try_emplace(Field->name(), json::Array())
          .first->second.getAsArray()
          ->push_back(toText(Value));
    else
      Fields[Field->name()] = toText(Value);
  }
  // The query must not name a run other than the one that was authorized.
  if (!Call.RunName.empty())
    Fields[Type.FindFieldByName("parent") ? "parent" : "name"] = Call.RunName;
  const auto Status = google::protobuf::util::JsonStringToMessage(
      formatv("{0}", json::Value(std::move(Fields))).str(), &Request);
  if (!Status.ok())
    return inputError("a parameter is invalid: " + Status.message().ToString());
  return Error::success();
}

struct Route {
  /// "*" stands for a run's number.
  StringRef Pattern;
  StringRef Method;
  std::function<Expected<std::string>(const ApiCall &)> Handle;
  ArrayRef<Role> Allowed = Readers;
};

#define JSON_ROUTE(Pattern, Method, Expression, ...)                           \
  Route {                                                                      \
    Pattern, #Method,                                                          \
        [](const ApiCall &Call) -> Expected<std::string> {                     \
          v1::Method##Request Request;                                         \
          v1::Method##Response Response;                                       \
          Backend &Shared = Call.Shared;                                       \
          RETURN_IF_ERROR(parseRequest(Call, Request));                        \
          RETURN_IF_ERROR(Expression);                                         \
          return cli::renderJson(Response, /*Indented=*/false);                \
        },                                                                     \
        __VA_ARGS__                                                            \
  }

const Route Routes[] = {
    JSON_ROUTE("runs", ListRuns,
               listRuns(Shared, isAnonymous(Shared.Options, Call.Http), Request,
                        Response)),
    JSON_ROUTE(
        "runs/*", GetRun,
        getRun(Shared, Request.name()).moveInto(*Response.mutable_run())),
    JSON_ROUTE("runs/*/report", GetReport,
               getReport(Shared.Db, Request.name())
                   .moveInto(*Response.mutable_report())),
    JSON_ROUTE("runs/*/summary", GetSummary,
               getSummary(Shared, Request.name())
                   .moveInto(*Response.mutable_summary())),
    JSON_ROUTE("runs/*/passes", ListPasses,
               listPasses(Shared.Db, Request, Response)),
    JSON_ROUTE("runs/*/cases", ListCases,
               listCases(Shared.Db, Shared.Plans, Request, Response)),
    JSON_ROUTE("runs/*/diffs", ListDiffs,
               listDiffs(Shared.Db, Request, Response)),
    JSON_ROUTE("runs/*/omissions", ListOmissions,
               listOmissions(Shared.Db, Request, Response)),
    JSON_ROUTE("runs/*/explanations", ListExplanations,
               listExplanations(Shared.Db, Request, Response)),
    JSON_ROUTE("history", ListHistory,
               listHistory(Shared.Db, Request, Response)),
    JSON_ROUTE("steps", ListSteps, listSteps(Shared.Db, Request, Response)),
    JSON_ROUTE("series", ListSeries, listSeries(Shared, Response)),
    JSON_ROUTE("workers", ListWorkers,
               listWorkers(Shared.Db, Request, Response), Anyone),
    JSON_ROUTE("queue", GetQueue,
               measureQueue(Shared.Db).moveInto(*Response.mutable_queue()),
               Anyone)};

HttpResponse createJsonResponse(const grpc::Status &Status, std::string Body) {
  if (!Status.ok())
    Body = formatv(
        "{0}", json::Value(json::Object{{"code", int(Status.error_code())},
                                        {"message", Status.error_message()}}));
  return {getHttpStatus(Status.error_code()),
          {{"content-type", "application/json"}},
          std::move(Body)};
}

} // namespace

HttpResponse handleApiRequest(Backend &Shared, const HttpRequest &Request,
                              StringRef Resource) {
  ApiCall Call{Shared, Request};
  std::string Pattern = Resource.str();
  if (Resource.consume_front("runs/")) {
    const StringRef Number = Resource.split('/').first;
    Call.RunName = "runs/" + toText(Number);
    Pattern = "runs/*" + Resource.substr(Number.size()).str();
  }
  const Route *Match = find_if(
      Routes, [&](const Route &Entry) { return Entry.Pattern == Pattern; });
  if (Match == std::end(Routes))
    return createJsonResponse({grpc::NOT_FOUND, "the API has no such path"},
                              "");

  std::string Body;
  const grpc::Status Status = recordCall(
      Shared, Match->Method, Request.Peer, [&](TokenHolder &Caller) -> Error {
        ASSIGN_OR_RETURN(Caller,
                         authorizeRequest(Shared, Request, Match->Method,
                                          Match->Allowed, Call.RunName));
        return Match->Handle(Call).moveInto(Body);
      });
  return createJsonResponse(Status, std::move(Body));
}

} // namespace regbench
