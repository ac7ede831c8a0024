#include "services/coordinator/notify/WebhookPayloads.h"

#include "services/coordinator/notify/RunNotice.h"
#include "services/render/Render.h"
#include "services/render/Words.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using json::Array;
using json::Object;

namespace regbench {
namespace {

constexpr const char *LinkText = "Open the report";

/// The title and the answers, each on one line of bounded length.
std::vector<std::string> getChatLines(const cli::Summary &Notice) {
  constexpr size_t MaxLineBytes = 280, MaxAnswerCount = 6;
  std::vector<std::string> Lines = {Notice.Title};
  for (const cli::Line &Answer :
       ArrayRef(Notice.Answer).take_front(MaxAnswerCount))
    Lines.push_back(Answer.Text);
  for (std::string &Line : Lines)
    Line = truncateText(cli::printable(Line), MaxLineBytes);
  return Lines;
}

/// `text` is parsed as markup, so only the plain_text block has users' text.
Object createSlackPayload(const v1::Run &Run, ArrayRef<std::string> Lines) {
  Array Blocks{Object{{"type", "section"},
                      {"text", Object{{"type", "plain_text"},
                                      {"text", join(Lines, "\n")},
                                      {"emoji", false}}}}};
  if (!Run.report_uri().empty())
    Blocks.push_back(Object{
        {"type", "section"},
        {"text",
         Object{{"type", "mrkdwn"},
                {"text", "<" + Run.report_uri() + "|" + LinkText + ">"}}}});
  return Object{{"text", "regbench run " + cli::runNumber(Run.name()).str() +
                             " has ended"},
                {"blocks", std::move(Blocks)}};
}

/// An embed's description has at most 4,096 characters, escapes included.
Object createDiscordPayload(const v1::Run &Run, ArrayRef<std::string> Lines) {
  std::string Description;
  for (const char Character : join(Lines, "\n")) {
    if (StringRef("\\*_~`|<>[]()#-:@").contains(Character))
      Description += '\\';
    Description += Character;
  }
  Object Embed{{"title", "regbench run " + cli::runNumber(Run.name()).str()},
               {"description", Description}};
  if (!Run.report_uri().empty())
    Embed["url"] = Run.report_uri();
  return Object{{"embeds", Array{std::move(Embed)}},
                {"allowed_mentions", Object{{"parse", Array()}}}};
}

/// An Adaptive Card. A TextRun, unlike a TextBlock, is not parsed as Markdown.
Object createTeamsPayload(const v1::Run &Run, ArrayRef<std::string> Lines) {
  Array Body, Actions;
  for (const std::string &Line : Lines)
    Body.push_back(Object{
        {"type", "RichTextBlock"},
        {"inlines", Array{Object{{"type", "TextRun"}, {"text", Line}}}}});
  if (!Run.report_uri().empty())
    Actions.push_back(Object{{"type", "Action.OpenUrl"},
                             {"title", LinkText},
                             {"url", Run.report_uri()}});
  Object Card{{"type", "AdaptiveCard"},
              {"version", "1.2"},
              {"body", std::move(Body)},
              {"actions", std::move(Actions)}};
  return Object{
      {"type", "message"},
      {"attachments",
       Array{Object{{"contentType", "application/vnd.microsoft.card.adaptive"},
                    {"content", std::move(Card)}}}}};
}

} // namespace

json::Value createWebhookPayload(WebhookFormat Format, const v1::Run &Run,
                                 const cli::Summary &Notice) {
  switch (Format) {
  case WebhookFormat::Slack:
    return createSlackPayload(Run, getChatLines(Notice));
  case WebhookFormat::Discord:
    return createDiscordPayload(Run, getChatLines(Notice));
  case WebhookFormat::Teams:
    return createTeamsPayload(Run, getChatLines(Notice));
  case WebhookFormat::Json:
    break;
  }
  const v1::Revision &Head = Run.submission().source().head();
  return Object{{"run", Run.name()},
                {"state", v1::RunState_Name(Run.state())},
                {"branch", Head.label()},
                {"commit", Head.commit()},
                {"reportUri", Run.report_uri()},
                {"text", cli::renderMarkdown(Notice)}};
}

} // namespace regbench
