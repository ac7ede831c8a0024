// One page of a list.

#ifndef REGBENCH_SERVICES_COORDINATOR_API_PAGE_H
#define REGBENCH_SERVICES_COORDINATOR_API_PAGE_H

#include "services/coordinator/store/Database.h"
#include "support/Bytes.h"
#include "support/Error.h"

#include "llvm/ADT/StringExtras.h"

#include <google/protobuf/repeated_field.h>

namespace regbench {

constexpr int DefaultPageSize = 100;
constexpr size_t MaxPageBytes = 3 << 20;

/// Fills one page. A token holds the key of the page's last item, and is good
/// only for a request with the same filters.
class Page {
public:
  template <typename RequestT>
  static llvm::Expected<Page> of(RequestT Request, int MostItems = 1000) {
    if (Request.page_size() < 0)
      return inputError("the page size cannot be negative");
    Page Made;
    Made.Size = Request.page_size() ? std::min(Request.page_size(), MostItems)
                                    : DefaultPageSize;
    const std::string Token = Request.page_token();
    Request.clear_page_size();
    Request.clear_page_token();
    Made.Scope =
        digestOfParts({Request.GetTypeName(), Request.SerializeAsString()})
            .substr(0, 12);
    auto [Key, Total] = llvm::StringRef(Token).split('.');
    if (!Token.empty() &&
        (!Key.consume_front(Made.Scope) || Key.getAsInteger(16, Made.Last) ||
         Made.Last < 0 ||
         (!Total.empty() && Total.getAsInteger(10, Made.Total))))
      return inputError("the page token is not from this list; start again "
                        "without it");
    return Made;
  }

  /// The key that the page starts after, or -1.
  int64_t after() const { return Last; }
  /// How many items to fetch: one more than fits shows that there are more.
  int limit() const { return Size + 1; }

  /// Adds \p Item to \p Items, or else sets the response's token.
  template <typename ItemT, typename ResponseT>
  bool add(int64_t Key, ItemT &Item,
           google::protobuf::RepeatedPtrField<ItemT> &Items,
           ResponseT &Response) {
    Bytes += Item.ByteSizeLong();
    if (Items.size() == Size || (Bytes > MaxPageBytes && !Items.empty())) {
      Response.set_next_page_token(Scope +
                                   llvm::utohexstr(Last, /*LowerCase=*/true) +
                                   (Total ? "." + llvm::itostr(Total) : ""));
      return false;
    }
    Items.Add(std::move(Item));
    Last = Key;
    return true;
  }

  /// Adds as many of \p Entries as fit.
  template <typename ItemT, typename ResponseT>
  void addAll(std::vector<Keyed<ItemT>> Entries,
              google::protobuf::RepeatedPtrField<ItemT> &Items,
              ResponseT &Response) {
    for (auto &[Key, Item] : Entries)
      if (!add(Key, Item, Items, Response))
        break;
  }

  /// The length of the whole list, or 0. Tokens carry it from page to page, so
  /// that it is counted once.
  int32_t Total = 0;

private:
  int Size = 0;
  std::string Scope;
  int64_t Last = -1;
  size_t Bytes = 0;
};

} // namespace regbench

#endif
