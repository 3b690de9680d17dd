#include "workloads/trace/redis_commands.hpp"

#include <algorithm>
#include <array>

namespace stampede {
namespace {

struct RedisFamily {
  RedisCommand command;
  /// With a space between them.
  std::string_view names;
};

constexpr RedisCommand reading(RedisKeys keys) { return {Operation::read, keys, FillRole::possible_miss}; }
constexpr RedisCommand storing(RedisPayload payload, RedisKeys keys = RedisKeys::first) {
  return {Operation::write, keys, FillRole::possible_fill, payload};
}
constexpr RedisCommand changing(RedisKeys keys, RedisPayload payload = RedisPayload::none) {
  return {Operation::write, keys, FillRole::none, payload};
}

constexpr auto kRedisFamilies = std::to_array<RedisFamily>({
    {reading(RedisKeys::first),
     "get getex getrange substr strlen getbit bitcount bitpos bitfield_ro type ttl pttl expiretime "
     "pexpiretime dump sort sort_ro hget hmget hgetall hexists hkeys hvals hlen hstrlen hrandfield hscan "
     "hgetex httl hpttl lrange lindex llen lpos smembers sismember smismember scard srandmember sscan zrange "
     "zrangebyscore zrangebylex zrevrange zrevrangebyscore zrevrangebylex zrank zrevrank zscore zmscore "
     "zcard zcount zlexcount zrandmember zscan xrange xrevrange xlen xpending geopos geodist geohash "
     "geosearch georadius georadius_ro georadiusbymember georadiusbymember_ro json.get"},
    {reading(RedisKeys::first_two), "lcs"},
    {reading(RedisKeys::all), "mget exists touch sinter sunion sdiff pfcount"},
    {reading(RedisKeys::counted), "sintercard zinter zintercard zunion zdiff"},
    {reading(RedisKeys::streams), "xread xreadgroup"},

    {storing(RedisPayload::value_and_options), "set"},
    {storing(RedisPayload::value), "setnx"},
    {storing(RedisPayload::value, RedisKeys::pairs), "mset msetnx"},
    {storing(RedisPayload::seconds_and_value), "setex"},
    {storing(RedisPayload::millis_and_value), "psetex"},
    {storing(RedisPayload::none), "hset hmset hsetnx hsetex json.set"},

    {changing(RedisKeys::first, RedisPayload::value), "getset"},
    {changing(RedisKeys::first, RedisPayload::seconds), "expire"},
    {changing(RedisKeys::first, RedisPayload::millis), "pexpire"},
    // Of the commands that store a result, only the destination is counted.
    {changing(RedisKeys::first),
     "append setrange setbit bitfield expireat pexpireat persist move restore hdel hgetdel hexpire hpexpire "
     "hpersist lpush rpush lpushx rpushx lpop rpop lset lrem ltrim linsert sadd srem spop sinterstore "
     "sunionstore sdiffstore zadd zrem zpopmin zpopmax zremrangebyscore zremrangebyrank zremrangebylex "
     "zrangestore zinterstore zunionstore zdiffstore pfadd pfmerge xadd xdel xtrim xack xclaim xautoclaim "
     "xsetid geoadd geosearchstore json.del"},
    {changing(RedisKeys::second), "bitop copy xgroup"},
    {changing(RedisKeys::first_two), "rename renamenx rpoplpush brpoplpush lmove blmove smove"},
    {changing(RedisKeys::all_but_last), "blpop brpop bzpopmin bzpopmax"},
    {changing(RedisKeys::counted), "lmpop zmpop"},
    {changing(RedisKeys::counted_second), "blmpop bzmpop"},

    {{Operation::increment}, "incr incrby incrbyfloat decr decrby hincrby hincrbyfloat zincrby"},
    {{Operation::remove, RedisKeys::all}, "del unlink getdel"},

    // A script's own calls follow it on lines of their own, so its keys would be counted twice.
    {{.keys = RedisKeys::none}, "eval evalsha eval_ro evalsha_ro fcall fcall_ro script function"},
    {{.keys = RedisKeys::none},
     "ping echo select auth hello quit reset multi exec discard watch unwatch wait waitaof client command "
     "config info time role dbsize keys scan randomkey flushdb flushall swapdb save bgsave bgrewriteaof "
     "lastsave slowlog latency memory object xinfo debug acl module monitor cluster asking readonly "
     "readwrite migrate replconf replicaof slaveof sync psync publish spublish subscribe psubscribe "
     "ssubscribe unsubscribe punsubscribe sunsubscribe pubsub"},
});

}  // namespace

std::unordered_map<std::string_view, RedisCommand> redis_commands() {
  std::unordered_map<std::string_view, RedisCommand> commands;
  for (const auto& [command, names] : kRedisFamilies) {
    for (std::size_t begin = 0; begin < names.size();) {
      const std::size_t end = std::min(names.find(' ', begin), names.size());
      commands.emplace(names.substr(begin, end - begin), command);
      begin = end + 1;
    }
  }
  return commands;
}

}  // namespace stampede
