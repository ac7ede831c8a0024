// Messages of the API as JSON.

#include "services/render/Render.h"
#include "support/Error.h"

#include <google/protobuf/util/json_util.h>

using namespace llvm;

namespace regbench::cli {

Expected<std::string> renderJson(const google::protobuf::Message &Message,
                                 bool Indented) {
  google::protobuf::util::JsonPrintOptions Options;
  Options.add_whitespace = Indented;
  Options.always_print_primitive_fields = true;
  std::string Json;
  const auto Status =
      google::protobuf::util::MessageToJsonString(Message, &Json, Options);
  if (!Status.ok())
    return failure("cannot write JSON: " + Status.ToString());
  return Json;
}

} // namespace regbench::cli
