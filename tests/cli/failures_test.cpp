// Whatever goes wrong around the program, it says so where it can, and earlier results come to no harm.

#include <csignal>

#include "base/text_file.hpp"
#include "tests/cli/workplace.hpp"
#include "tests/support/catch.hpp"

namespace stampede {
namespace {

/// A folder that has results in `results`, with a file of the user's own among them, and a copy of all that.
class UsedWorkplace : public Workplace {
 public:
  UsedWorkplace() {
    REQUIRE(sh(R"("$STAMPEDE" run join.toml --out results && echo mine > results/notes.txt &&
                  cp -R results before)")
                .status == 0);
  }

  bool is_unharmed() const { return sh("diff -r before results").status == 0; }
};

/// A line that runs the program with these arguments, and sends it the signal as soon as the condition holds.
/// The program takes the shell's place, as one that is started in the background would ignore Ctrl-C.
std::string signalled(const std::string& arguments, const std::string& signal, const std::string& condition) {
  return "(while kill -0 $$ && ! " + condition + "; do :; done; kill -" + signal +
         " $$) 2>/dev/null & exec \"$STAMPEDE\" " + arguments;
}

}  // namespace

TEST_CASE("a full disk exits with 1, names the file and leaves earlier results as they were") {
  const UsedWorkplace here;
  // One block is room for the message, and not for the results.
  const Finished finished = here.sh(R"(ulimit -f 1; "$STAMPEDE" run join.toml --seed 2 --out results)");
  CHECK(finished.status == 1);
  CHECK_THAT(finished.err, says("cannot write results/") && says("File too large"));
  CHECK(here.is_unharmed());
}

TEST_CASE("a folder that cannot be made is found out before the run") {
  const Workplace here;
  const Finished finished =
      here.stampede({"run", "join.toml", "--set", "duration=1000h", "--set", "window=1h", "--set",
                     "workload.1.rate=1e6", "--out", "join.toml/results"});
  CHECK(finished.status == 1);
  CHECK_THAT(finished.err, says("cannot write join.toml/results"));
}

TEST_CASE("a folder without the permission to write exits with 1 and is left as it was") {
  const UsedWorkplace here;
  // Root would write there all the same, so it gives up that privilege for this run.
  const Finished finished = here.sh(R"(chmod a-w results
    [ $(id -u) != 0 ] || plainly='setpriv --bounding-set=-dac_override --inh-caps=-dac_override'
    $plainly "$STAMPEDE" run join.toml --seed 2 --out results; status=$?
    chmod u+w results; exit $status)");
  CHECK(finished.status == 1);
  CHECK_THAT(finished.err, says("cannot write results: Permission denied"));
  CHECK(here.is_unharmed());
}

TEST_CASE("a closed pipe exits with 1 and a message, and the results are still written") {
  const Workplace here;
  const Finished finished = here.sh(R"(mkfifo pipe; true < pipe & exec > pipe; wait
                                       "$STAMPEDE" run join.toml)");
  CHECK(finished.status == 1);
  CHECK_THAT(finished.err, says("cannot write to standard output"));
  CHECK(here.has("out/join/summary.csv"));
}

TEST_CASE("a closed standard output exits with 1 and a message") {
  const Finished finished = Workplace().sh(R"("$STAMPEDE" run join.toml >&-)");
  CHECK(finished.status == 1);
  CHECK_THAT(finished.err, says("cannot write to standard output"));
}

TEST_CASE("Ctrl-C stops a run with a message, and leaves earlier results as they were") {
  const UsedWorkplace here;
  // The program has its handlers in place by the time that it has read its scenario from the pipe.
  const Finished finished = here.sh(
      "mkfifo slow.toml; " +
      signalled("run slow.toml --set duration=100h --set window=1h --set workload.1.rate=1000 --out results",
                "INT", "{ cat join.toml > slow.toml && sleep 0.3; }"));
  CHECK(finished.status == 128 + SIGINT);
  CHECK_THAT(finished.err, says("interrupted"));
  CHECK(here.sh("diff -r -x '.stampede-staging*' before results").status == 0);
}

TEST_CASE("a kill in mid-write leaves earlier results as they were, and the next run tidies up",
          "[release]") {
  const UsedWorkplace here;
  const Finished killed =
      here.sh(signalled("run join.toml --set window=100us --set cache.nodes=50 --out results", "KILL",
                        "[ -e results/.stampede-staging/summary.csv ]"));
  REQUIRE(killed.status == 128 + SIGKILL);
  CHECK(here.sh("diff -r -x '.stampede-staging*' before results").status == 0);
  CHECK(here.stampede({"run", "join.toml", "--out", "results"}).status == 0);
  CHECK(here.is_unharmed());
}

TEST_CASE("a file of the user's own is never replaced, whatever its name") {
  const Workplace here;
  here.write("scenario.toml", Workplace::kScenario);
  const Finished finished = here.stampede({"run", "scenario.toml", "--out", "."});
  CHECK(finished.status == 2);
  CHECK_THAT(finished.err, says("scenario.toml") && says("--out"));
  CHECK(read_text_file(here.path() / "scenario.toml") == Workplace::kScenario);
  CHECK(here.sh("ls -A").out == "join.toml\nscenario.toml\n");
}

TEST_CASE("a study refuses the folder of a run before it does any work") {
  const UsedWorkplace here;
  const std::string command =
      GENERATE("compare join.toml", "compare join.toml --part 1/2", "plan join.toml --min cache.nodes=1..2",
               "estimate join.toml", "fit join.toml --observed before/timeseries.csv --free cache.capacity");
  const Finished finished = here.sh("\"$STAMPEDE\" " + command + " --out results");
  CHECK(finished.status == 2);
  CHECK_THAT(finished.err, says("holds the results of `stampede run`") && says("another --out"));
  CHECK(here.is_unharmed());
}

TEST_CASE("a later run removes the results that it has no successor for, and nothing else") {
  const UsedWorkplace here;
  CHECK(here.stampede({"run", "join.toml", "--no-control", "--out", "results"}).status == 0);
  CHECK_FALSE(here.has("results/control.csv"));
  CHECK(here.has("results/notes.txt"));
}

TEST_CASE("a scenario that would exhaust memory ends with the setting to change", "[release]") {
  const UsedWorkplace here;
  const auto confined = [&](const std::string& settings) {
    return here.sh(R"(ulimit -v 150000; "$STAMPEDE" run join.toml --out results --set 'event=[]' )" +
                   settings);
  };
  const std::string huge =
      "--set workload.1.keys=1000000000 --set workload.1.zipf=0 --set cache.capacity=unset";

  const Finished warm = confined(huge + " --set cache.capacity=100000000 --set cache.eviction=fifo");
  CHECK(warm.status == 2);
  CHECK_THAT(warm.err, says("cache.capacity"));

  const Finished filling = confined(huge +
                                    " --set start=cold --set workload.1.rate=1e7 --set cache.service=0s"
                                    " --set database.service=0s");
  CHECK(filling.status == 1);
  CHECK_THAT(filling.err, says("out of memory") && says("cache.capacity"));

  const Finished queueing = confined("--set workload.1.rate=1e7 --set cache.service=1s");
  CHECK(queueing.status == 1);
  CHECK_THAT(queueing.err, says("out of memory") && says("queue_limit"));

  const Finished ring = confined("--set cache.nodes=1600 --set cache.partitioner.vnodes=10000");
  CHECK(ring.status == 1);
  CHECK_THAT(ring.err, says("out of memory") && says("vnodes"));
  CHECK(here.is_unharmed());
}

}  // namespace stampede
