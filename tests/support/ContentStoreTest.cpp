// Verification and eviction of cached files.

#include "support/cache/ContentStore.h"
#include "support/Git.h"
#include "support/cache/Eviction.h"
#include "support/cache/Manifest.h"
#include "tests/testing/Testing.h"

#include <rapidcheck.h>

namespace regbench::test {
namespace {

namespace fs = std::filesystem;

/// Truncates each file under \p Root, or changes one of its bytes.
void corruptFiles(const Path &Root, size_t Position, bool Truncate) {
  for (const auto &Entry : fs::recursive_directory_iterator(Root)) {
    if (!Entry.is_regular_file())
      continue;
    std::string Content = must(readFile(Entry.path()));
    const size_t Index = Position % Content.size();
    if (Truncate)
      Content.resize(Index);
    else
      Content[Index] ^= 0x41;
    fs::remove(Entry.path());
    must(writeFile(Entry.path(), Content));
  }
}

TEST(ContentStore, NeverReturnsCorruptedContent) {
  EXPECT_TRUE(rc::check([](const std::string &Suffix, size_t Position,
                           bool Truncate) {
    const TemporaryFolder Root;
    const ContentStore Store(Root.path());
    const std::string Content = "content" + Suffix;
    const std::string Digest = must(Store.addBlob(Content));
    must(Store.writeRecord("records/name", Content));
    RC_ASSERT(Store.readBlob(Digest) == Content);
    RC_ASSERT(Store.readRecord("records/name") == Content);

    corruptFiles(Root.path(), Position, Truncate);
    RC_ASSERT(Store.readBlob(Digest).value_or(Content) == Content);
    RC_ASSERT(Store.readRecord("records/name").value_or(Content) == Content);
    must(Store.addBlob(Content));
    RC_ASSERT(Store.readBlob(Digest) == Content);
  }));
}

TEST(Mirror, IsCreatedAgainIfItsManifestListsATruncatedFile) {
  const TemporaryFolder Root;
  const auto Mirror = GitRepository::openBare(Root / "mirror");
  for (const auto &[Name, Content] :
       {std::pair("config", "[core]\n\trepositoryformatversion ="),
        {"HEAD", ""}}) {
    must(Mirror.lockAsMirror());
    must(writeFile(Root / "mirror" / Name, Content));
    must(writeManifest(Root / "mirror"));
    must(Mirror.lockAsMirror());
    EXPECT_EQ(must(Mirror.query({"rev-parse", "--is-bare-repository"})),
              "true");
  }
}

TEST(Mirror, ACorruptedOneNeverResolvesToTheRepositoryAboveIt) {
  const TemporaryFolder Root;
  must(GitRepository(Root.path()).output({"init", "--quiet"}));
  const auto Mirror = GitRepository::openBare(Root / "mirror");
  must(Mirror.lockAsMirror());
  must(Mirror.output({"config", "test.name", "first"}));
  must(writeFile(Root / "mirror/HEAD", ""));
  EXPECT_NE(errorOf(Mirror.output({"config", "test.name", "second"})), "");
  EXPECT_EQ(must(GitRepository(Root.path()).query({"config", "test.name"})),
            "");
}

TEST(Eviction, RemovesTheLeastRecentlyUsedEntryThatIsNotPinned) {
  const TemporaryFolder Root;
  // Access times have the resolution of the kernel's tick.
  const auto AwaitTick = [] {
    std::this_thread::sleep_for(std::chrono::milliseconds(25));
  };
  for (const char *Name : {"a", "b", "c"}) {
    must(writeFile(Root / Name, std::string(1 << 20, 'x')));
    AwaitTick();
  }
  markUsed(Root / "a");
  evictCache(Root.path(), 5 << 19);
  EXPECT_FALSE(fs::exists(Root / "b"));
  EXPECT_TRUE(fs::exists(Root / "c"));

  AwaitTick();
  const Descriptor Pin = must(pinCache(Root.path()));
  markUsed(Root / "c");
  evictCache(Root.path(), 0);
  EXPECT_FALSE(fs::exists(Root / "a"));
  EXPECT_TRUE(fs::exists(Root / "c"));
}

} // namespace
} // namespace regbench::test
