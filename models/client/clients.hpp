#pragma once

#include <optional>
#include <vector>

#include "base/probing_map.hpp"
#include "models/client/breakers.hpp"
#include "models/client/endings.hpp"
#include "models/client/local_caches.hpp"
#include "models/client/retries.hpp"
#include "models/client/router.hpp"
#include "models/client/throttles.hpp"
#include "models/hot_keys/write_behind.hpp"

namespace stampede {

/// The application's processes: all that is decided for a request between its arrival and its answer.
/// Each stretch of that has a file, to be read from top to bottom.
class Clients {
 public:
  Clients(World& world, Transport& transport, Traffic& traffic, HotKeys& hot_keys, const Standing& standing);

  void on_arrival(const Arrival& arrival);
  void on_user_request(const Arrival& arrival, User user);
  void on_reply(RequestId id);
  void on_timeout(RequestId id);
  void on_cache_timeout(RequestId id);
  void on_retry(RequestId id);

  /// Whether a client does no more with a read than send it to its key's owner, and take it if it is a hit.
  bool are_hits_plain() const {
    return is_plain_ && local_caches_.empty() && world_.cache.copies == 1 && !options_.retry.budget &&
           !transport_.counts_in_flight(Tier::cache);
  }

  Router& router() { return router_; }
  LocalCaches& local_caches() { return local_caches_; }
  Throttles& throttles() { return throttles_; }
  WriteBehind& write_behind() { return write_behind_; }

 private:
  /// One key of a request, or one copy of it.
  struct Part {
    Key key;
    const Remedy* remedy = nullptr;
  };

  // arrival.cpp: a request becomes its parts
  RequestId receive(const Arrival& arrival);
  void launch_parts(const Arrival& arrival, RequestId id, std::optional<User> user);
  void split(const Request& whole);
  void add_parts(Key key, const Request& whole);
  void launch(const Arrival& arrival, RequestId id, std::uint32_t pieces);

  // read_path.cpp
  void read(RequestId id);
  bool takes_detour(RequestId id);
  void look_up(RequestId id);
  void on_lookup(RequestId id);
  void fail_over(RequestId id);
  void on_miss(RequestId id);
  void fall_back(RequestId id);
  void on_old_owner(RequestId id);
  void on_leader(RequestId id);
  void fetch(RequestId id);
  void on_fetched(RequestId id);
  void fill(RequestId id);
  void answer_read(RequestId id);
  void use_other_copies(const Request& request);

  // write_path.cpp
  void write(RequestId id);
  void on_increment(RequestId id);
  void on_written(RequestId id);
  bool changes_row(const Request& request);
  void invalidate(RequestId id);
  NodeId tell_all_but_owner(RequestId id);
  void answer_write(RequestId id);

  // attempts.cpp: what reads and writes share
  void attempt(RequestId id);
  void send(RequestId id, Stage stage, NodeId node);
  void query(RequestId id);
  void on_query(RequestId id);
  bool fills_late(RequestId id);
  RequestId walk_away(RequestId id);
  void fail_attempt(RequestId id);
  void succeed(RequestId id, bool is_hit);

  World& world_;
  const ClientOptions& options_;
  Transport& transport_;
  Traffic& traffic_;
  HotKeys& hot_keys_;
  Router router_;
  LocalCaches local_caches_;
  Retries retries_;
  Breakers breakers_;
  Throttles throttles_;
  Endings endings_;
  std::vector<Stock> stocks_;
  WriteBehind write_behind_;
  bool minds_sizes_;
  bool is_plain_;
  std::vector<Part> parts_;
  /// How many reads of each row the database has not yet answered.
  ProbingMap being_read_;
};

}  // namespace stampede
