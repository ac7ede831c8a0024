#include "support/GitObjects.h"

#include "support/Error.h"

#include "llvm/Support/Errno.h"

#include <sys/socket.h>

using namespace llvm;

namespace regbench {

Error GitObjects::start() {
  // A socket, since writing to a pipe whose reader has gone raises a signal.
  Descriptor Theirs;
  ASSIGN_OR_RETURN(std::tie(Channel, Theirs), socketPair());
  ASSIGN_OR_RETURN(Process Started,
                   Process::start(Repository.command({"cat-file", "--batch"}),
                                  {Theirs.get(), Theirs.get()}));
  Git.emplace(std::move(Started));
  return Error::success();
}

Expected<GitObjects::Object> GitObjects::ask(const std::string &Name) {
  const auto Broken = [&] {
    Git.reset();
    return failure("cannot read " + Name + " from " +
                   Repository.folder().string());
  };
  const auto Receive = [&](char *Into, size_t Size, int Flags) {
    return sys::RetryAfterSignal(-1, ::recv, Channel.get(), Into, Size, Flags);
  };
  if (!Git)
    RETURN_IF_ERROR(start());
  const std::string Request = Name + "\n";
  if (::send(Channel.get(), Request.data(), Request.size(), MSG_NOSIGNAL) !=
      ssize_t(Request.size()))
    return Broken();

  // The reply is "ID TYPE SIZE\nCONTENT\n", or "NAME missing\n".
  std::string Reply;
  while (Reply.find('\n') == std::string::npos) {
    char Start[256];
    const ssize_t Got = Receive(Start, sizeof(Start), 0);
    if (Got <= 0)
      return Broken();
    Reply.append(Start, Got);
  }
  const auto [Header, Start] = StringRef(Reply).split('\n');
  const auto [Description, SizeText] = Header.rsplit(' ');
  size_t Size = 0;
  if (SizeText.getAsInteger(10, Size))
    return Object{};
  const auto [Id, Type] = Description.split(' ');
  Object Found{Id.str(), Type.str(), Start.str()};
  Found.Content.resize(Size + 1);
  for (size_t Done = Start.size(); Done <= Size;) {
    const ssize_t Got =
        Receive(&Found.Content[Done], Size + 1 - Done, MSG_WAITALL);
    if (Got <= 0)
      return Broken();
    Done += Got;
  }
  Found.Content.pop_back();
  return Found;
}

Expected<GitObjects::Object> GitObjects::fetch(const std::string &Name) {
  if (Name.find('\n') != std::string::npos)
    return Object{};
  Expected<Object> Found = ask(Name);
  if (Found)
    return Found;
  // git ends with the thread that started it, which may not be this one.
  consumeError(Found.takeError());
  return ask(Name);
}

} // namespace regbench
