#include "results/files/folder.hpp"

#include <thread>

#include "base/error.hpp"
#include "base/text_file.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

namespace stampede {
namespace {

void put_text(ResultFolder& folder, const std::string& name, const std::string& text) {
  folder.write(name, [&](std::ostream& out) { out << text; });
}

void publish_text(const std::filesystem::path& path, const std::string& name, const std::string& text) {
  ResultFolder folder(path);
  put_text(folder, name, text);
  folder.publish();
}

TEST_CASE("Results appear only when they are published, and then replace earlier ones") {
  const Scratch scratch;
  publish_text(scratch.path(), "a.csv", "old");
  ResultFolder folder(scratch.path());
  put_text(folder, "a.csv", "new");
  put_text(folder, "b.csv", "new");
  CHECK(read_text_file(scratch.path() / "a.csv") == "old");
  CHECK_FALSE(exists(scratch.path() / "b.csv"));
  folder.publish();
  CHECK(read_text_file(scratch.path() / "a.csv") == "new");
  CHECK(read_text_file(scratch.path() / "b.csv") == "new");
}

TEST_CASE("A write that fails is reported, and leaves nothing behind") {
  const Scratch scratch;
  {
    ResultFolder folder(scratch.path() / "out");
    put_text(folder, "a.csv", "whole");
    CHECK_THROWS_WITH(folder.write("b.csv", [](std::ostream& out) { out.setstate(std::ios::badbit); }),
                      says("cannot write") && says("b.csv"));
  }
  CHECK(is_empty(scratch.path()));
}

TEST_CASE("A file of the user's own is neither replaced nor removed, while a superseded result goes") {
  const Scratch scratch;
  const auto own = scratch.write("own.csv", "mine");
  publish_text(scratch.path(), "control.csv", "old");
  ResultFolder folder(scratch.path());
  CHECK_THROWS_AS(put_text(folder, "own.csv", "ours"), InputError);
  folder.supersede("own.csv");
  folder.supersede("control.csv");
  folder.publish();
  CHECK(read_text_file(own) == "mine");
  CHECK_FALSE(exists(scratch.path() / "control.csv"));
}

TEST_CASE("A result that has been edited is kept, even if its size is the same") {
  const Scratch scratch;
  publish_text(scratch.path(), "a.csv", "ours");
  std::optional<ResultFolder> slower(scratch.path());
  put_text(*slower, "a.csv", "next");
  const auto edited = scratch.write("a.csv", "mine");
  CHECK_THROWS_WITH(slower->publish(), says("has been changed"));
  slower.reset();
  CHECK_THROWS_WITH(publish_text(scratch.path(), "a.csv", "next"), says("has been changed"));
  CHECK(read_text_file(edited) == "mine");
}

TEST_CASE("A manifest without digests cannot show that a file is unedited") {
  const Scratch scratch;
  scratch.write("a.csv", "ours");
  scratch.write(kManifestFile, "a.csv 4\n");
  CHECK_THROWS_WITH(publish_text(scratch.path(), "a.csv", "next"), says("may have been changed"));
}

TEST_CASE("Writers that race for a new folder never mix their files") {
  const Scratch scratch;
  constexpr std::string_view kNames = "abcdefgh";
  for (int round = 0; round < 30; ++round) {
    const auto path = scratch.path() / std::to_string(round);
    const auto write_all = [&](const std::string& text) {
      ResultFolder(path).claim("a");
      ResultFolder folder(path);
      for (const char name : kNames) put_text(folder, {name}, text);
      folder.publish();
    };
    std::thread other(write_all, "one");
    write_all("two");
    other.join();
    for (const char name : kNames)
      REQUIRE(read_text_file(path / std::string{name}) == read_text_file(path / "a"));
  }
}

TEST_CASE("Two writers can share a folder") {
  const Scratch scratch;
  std::optional<ResultFolder> slower(scratch.path());
  put_text(*slower, "a.csv", "slower");
  std::thread other([&] { publish_text(scratch.path(), "b.csv", "quicker"); });
  slower->publish();
  slower.reset();
  other.join();
  CHECK(read_text_file(scratch.path() / "a.csv") == "slower");
  CHECK_NOTHROW(publish_text(scratch.path(), "b.csv", "again"));
}

TEST_CASE("A folder that cannot be made is reported before anything is written") {
  const Scratch scratch;
  CHECK_THROWS_WITH(ResultFolder(scratch.write("file", "") / "out"), says("cannot write"));
}

TEST_CASE("A folder takes another command's results only once the earlier ones are gone") {
  const Scratch scratch;
  publish_text(scratch.path(), "summary.csv", "of a run");
  CHECK_THROWS_WITH(publish_text(scratch.path(), "fit.csv", "of a fit"),
                    says("`stampede run`") && says("--out"));
  remove(scratch.path() / "summary.csv");
  CHECK_NOTHROW(publish_text(scratch.path(), "fit.csv", "of a fit"));
}

}  // namespace
}  // namespace stampede
