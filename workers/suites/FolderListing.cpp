#include "workers/suites/FolderListing.h"

#include "support/Bytes.h"
#include "support/Error.h"
#include "support/cache/ContentStore.h"
#include "workers/suites/Cases.h"
#include "workers/suites/GitFiles.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <set>

using namespace llvm;

namespace regbench {

namespace {

using FileIds = std::map<std::string, std::string>;

bool isTest(StringRef File) {
  return is_contained({".ll", ".mir", ".test"}, sys::path::extension(File)) &&
         !File.contains("/Inputs/");
}

/// The file in the name of a skipped case.
StringRef fileOf(const v1::SkippedCase &Skipped) {
  const StringRef Name = Skipped.name();
  return isTest(Name) ? Name : Name.rsplit(':').first;
}

/// Gives each case of \p Base its RUN line in \p Head: the one with the same
/// command, or else the next one left for its target. The rest are added.
void mergeVersions(FileCases &Base, FileCases Head) {
  const auto Pair = [&](auto AreAlike) {
    for (PlannedCase &Old : Base.Cases) {
      const auto New = find_if(
          Head.Cases, [&](const PlannedCase &C) { return AreAlike(Old, C); });
      if (Old.Recipe.has_head() || New == Head.Cases.end())
        continue;
      *Old.Recipe.mutable_head() = New->Recipe.base();
      Old.Case.set_edited(Old.Case.digest() != New->Case.digest() ||
                          Old.Recipe.base().content_id() !=
                              New->Recipe.base().content_id());
      Head.Cases.erase(New);
    }
  };
  for (PlannedCase &Old : Base.Cases)
    Old.Case.set_edited(true);
  Pair([](const PlannedCase &A, const PlannedCase &B) {
    return A.Identity == B.Identity;
  });
  Pair([](const PlannedCase &A, const PlannedCase &B) {
    return A.Case.target() == B.Case.target();
  });

  const bool IsNewFile = !Base.runsLlc();
  if (IsNewFile)
    Base.Skipped = std::move(Head.Skipped);
  for (PlannedCase &Added : Head.Cases) {
    Added.Case.set_head_only(true);
    // The line's number may be that of another line in the base.
    if (!IsNewFile)
      *Added.Case.mutable_name() += '+';
    Added.Recipe.set_allocated_head(Added.Recipe.release_base());
    Base.Cases.push_back(std::move(Added));
  }
}

/// One version of one folder.
class FolderVersion {
public:
  FolderVersion(const SourceTree &Tree, const TestFolder &Folder,
                const lit::Features &Available)
      : Git(Tree), Planner{"codegen", "", Folder.Target, Available, Git},
        Folder(Folder.Name) {}

  Expected<std::string> treeId() { return Git.folderId(Folder); }

  /// Has to be called before files() and plan().
  Error load() {
    ASSIGN_OR_RETURN(Files, Git.list(Folder));
    for (const auto &[Name, Id] : Files) {
      if (!Name.ends_with("/lit.local.cfg"))
        continue;
      // Conditions in these files ask for the folder's target, which is built.
      ASSIGN_OR_RETURN(const auto Config, Git.read(Name, Id));
      if (Config && StringRef("\n" + Config->Content)
                        .contains("\nconfig.unsupported = True"))
        Disabled.push_back(sys::path::parent_path(Name).str() + "/");
    }
    return Error::success();
  }

  const FileIds &files() const { return Files; }

  /// Empty if there is no such file.
  Expected<FileCases> plan(const std::string &Name) {
    const auto Found = Files.find(Name);
    if (Found == Files.end())
      return FileCases();
    if (any_of(Disabled, [&](auto &Start) { return Name.starts_with(Start); }))
      return FileCases{
          .Skipped = {Planner.skipped(
              Name, "", v1::SKIP_REASON_UNSUPPORTED_TEST, "lit.local.cfg")}};
    ASSIGN_OR_RETURN(const auto Test, Git.read(Name, Found->second));
    if (!Test)
      return failure("the repository lacks the content of " + Name);
    return Planner.plan(*Test);
  }

  void append(const std::string &Name, const FileCases &Cases,
              v1::CaseList &List) const {
    Cases.appendTo(List);
    if (!Cases.runsLlc())
      *List.add_skipped() =
          Planner.skipped(Name, "", v1::SKIP_REASON_NO_LLC_COMMAND, "");
  }

private:
  GitFiles Git;
  CasePlanner Planner;
  std::string Folder;
  FileIds Files;
  std::vector<std::string> Disabled;
};

/// Lists one folder. The base's listing is cached by the folder's tree id; the
/// tests that the head changes, or that read other files, are read every time.
class FolderLister {
public:
  FolderLister(const SuiteContext &Context, const TestFolder &Folder,
               const FileFilter &Filter)
      : Available(featuresOf(Context.Toolchain)),
        Base(Context.Sources->Base, Folder, Available),
        Head(Context.Sources->Head, Folder, Available), Filter(Filter),
        Cache(Context.Cache / "listings"), Folder(Folder) {}

  Expected<v1::CaseList> list() {
    ASSIGN_OR_RETURN(const std::string BaseId, Base.treeId());
    ASSIGN_OR_RETURN(const std::string HeadId, Head.treeId());
    RETURN_IF_ERROR(Base.load());
    ASSIGN_OR_RETURN(v1::Listing Listing, baseListing(BaseId));
    std::set<std::string> Fresh(Listing.dependent_files().begin(),
                                Listing.dependent_files().end());
    if (BaseId != HeadId || !Fresh.empty()) {
      RETURN_IF_ERROR(Head.load());
      std::vector<std::pair<std::string, std::string>> Changed;
      std::ranges::set_symmetric_difference(Base.files(), Head.files(),
                                            std::back_inserter(Changed));
      for (const std::string &Name : make_first_range(Changed))
        Fresh.insert(Name);
    }

    const auto IsCurrent = [&](StringRef File) {
      return !Fresh.contains(File.str()) && Filter.matches(File);
    };
    v1::CaseList List;
    for (v1::Case &Case : *Listing.mutable_list()->mutable_cases())
      if (IsCurrent(Case.file()))
        *List.add_cases() = std::move(Case);
    for (const v1::SkippedCase &Skipped : Listing.list().skipped())
      if (IsCurrent(fileOf(Skipped)))
        *List.add_skipped() = Skipped;
    for (const std::string &Name : Fresh) {
      if (!isTest(Name) || !Filter.matches(Name))
        continue;
      ASSIGN_OR_RETURN(FileCases Cases, Base.plan(Name));
      ASSIGN_OR_RETURN(FileCases HeadCases, Head.plan(Name));
      mergeVersions(Cases, std::move(HeadCases));
      Base.append(Name, Cases, List);
    }
    return List;
  }

private:
  /// Has at least the files that the filter matches.
  Expected<v1::Listing> baseListing(const std::string &TreeId) {
    const Path File = digestOfParts(
        {programDigest(), Folder.Name, TreeId, join(Available.names(), " ")});
    v1::Listing Listing;
    if (const auto Bytes = Cache.readRecord(File))
      if (!errorToBool(unpack(*Bytes, Listing)))
        return Listing;
    Listing.Clear();
    for (const std::string &Name : make_first_range(Base.files())) {
      if (!isTest(Name) || !Filter.matches(Name))
        continue;
      ASSIGN_OR_RETURN(const FileCases Cases, Base.plan(Name));
      if (Cases.OtherFiles.empty())
        Base.append(Name, Cases, *Listing.mutable_list());
      else
        Listing.add_dependent_files(toText(Name));
    }
    if (Filter.matchesAll())
      RETURN_IF_ERROR(Cache.writeRecord(File, pack(Listing)));
    return Listing;
  }

  const lit::Features Available;
  FolderVersion Base;
  FolderVersion Head;
  const FileFilter &Filter;
  const ContentStore Cache;
  const TestFolder &Folder;
};

} // namespace

Expected<v1::CaseList> listFolder(const SuiteContext &Context,
                                  const TestFolder &Folder,
                                  const FileFilter &Filter) {
  return FolderLister(Context, Folder, Filter).list();
}

} // namespace regbench
