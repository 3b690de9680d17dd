#include "workloads/trace/redis_commands.hpp"

#include <algorithm>
#include <array>

namespace stampede {
namespace {

struct RedisFamily {
  RedisCommand command;
  /// The names are separated by spaces.
  std::string_view names;
};

constexpr RedisCommand reading(RedisKeys keys, RedisTtl ttl = RedisTtl::none) {
  return {Operation::read, keys, FillRole::possible_miss, RedisValue::none, ttl};
}
constexpr RedisCommand storing(RedisKeys keys, RedisValue value, RedisTtl ttl = RedisTtl::none) {
  return {Operation::write, keys, FillRole::possible_fill, value, ttl};
}
constexpr RedisCommand adding(RedisTtl ttl = RedisTtl::none) {
  return {Operation::write, RedisKeys::first, FillRole::possible_piece, RedisValue::elements, ttl};
}
constexpr RedisCommand changing(RedisKeys keys, RedisValue value = RedisValue::none) {
  return {Operation::write, keys, FillRole::none, value};
}
constexpr RedisCommand touching(RedisTtl ttl, RedisKeys keys = RedisKeys::first) {
  return {.operation = Operation::touch, .keys = keys, .ttl = ttl};
}

constexpr auto kRedisFamilies = std::to_array<RedisFamily>({
    {reading(RedisKeys::first),
     "get getrange substr strlen digest getbit bitcount bitpos bitfield_ro type ttl pttl expiretime "
     "pexpiretime dump sort sort_ro hget hmget hgetall hexists hkeys hvals hlen hstrlen hrandfield hscan "
     "hgetex httl hpttl hexpiretime hpexpiretime lrange lindex llen lpos smembers sismember smismember scard "
     "srandmember sscan zrange zrangebyscore zrangebylex zrevrange zrevrangebyscore zrevrangebylex zrank "
     "zrevrank zscore zmscore zcard zcount zlexcount zrandmember zscan xrange xrevrange xlen xpending geopos "
     "geodist geohash geosearch georadius georadius_ro georadiusbymember georadiusbymember_ro arcount arget "
     "argetrange argrep arinfo arlastitems arlen armget arnext arop arscan vcard vdim vemb vgetattr vinfo "
     "vismember vlinks vrandmember vrange vsim json.get json.type json.strlen json.arrlen json.arrindex "
     "json.objkeys json.objlen json.resp"},
    {reading(RedisKeys::first, RedisTtl::option), "getex"},
    {reading(RedisKeys::first_two), "lcs"},
    {reading(RedisKeys::all), "mget exists sinter sunion sdiff pfcount"},
    {reading(RedisKeys::all_but_last), "json.mget"},
    {reading(RedisKeys::counted), "sintercard zinter zintercard zunion zdiff"},
    {reading(RedisKeys::streams), "xread xreadgroup"},

    {storing(RedisKeys::first, RedisValue::after_key, RedisTtl::option), "set"},
    {storing(RedisKeys::first, RedisValue::after_key), "setnx"},
    {storing(RedisKeys::pairs, RedisValue::after_key), "mset msetnx"},
    {storing(RedisKeys::counted_pairs, RedisValue::after_key, RedisTtl::option), "msetex"},
    {storing(RedisKeys::first, RedisValue::after_ttl, RedisTtl::seconds), "setex"},
    {storing(RedisKeys::first, RedisValue::after_ttl, RedisTtl::millis), "psetex"},
    {adding(), "hset hmset hsetnx lpush rpush sadd zadd geoadd arset armset arinsert vadd json.set"},
    {adding(RedisTtl::option), "hsetex"},

    {touching(RedisTtl::seconds), "expire"},
    {touching(RedisTtl::millis), "pexpire"},
    {touching(RedisTtl::unix_seconds), "expireat"},
    {touching(RedisTtl::unix_millis), "pexpireat"},
    {touching(RedisTtl::persist), "persist"},
    {touching(RedisTtl::none, RedisKeys::all), "touch"},
    // These change the TTLs of a hash's fields, and leave that of the key as it is.
    {touching(RedisTtl::none), "hexpire hpexpire hexpireat hpexpireat hpersist"},

    {changing(RedisKeys::first, RedisValue::after_key), "getset"},
    // Of the commands that store a result, only the destination is counted.
    {changing(RedisKeys::first),
     "append setrange setbit bitfield move hdel hgetdel lpushx rpushx lpop rpop lset lrem ltrim linsert srem "
     "spop sinterstore sunionstore sdiffstore zrem zpopmin zpopmax zremrangebyscore zremrangebyrank "
     "zremrangebylex zrangestore zinterstore zunionstore zdiffstore pfadd pfmerge xadd xdel xdelex xtrim "
     "xack xackdel xnack xclaim xautoclaim xsetid xcfgset xidmprecord geosearchstore ardel ardelrange arring "
     "arseek vrem vsetattr json.del json.forget json.clear json.merge json.toggle json.strappend "
     "json.arrappend json.arrinsert json.arrpop json.arrtrim"},
    {changing(RedisKeys::second), "bitop copy xgroup"},
    {changing(RedisKeys::first_two), "rename renamenx rpoplpush brpoplpush lmove blmove smove"},
    {changing(RedisKeys::all_but_last), "blpop brpop bzpopmin bzpopmax"},
    {changing(RedisKeys::counted), "lmpop zmpop"},
    {changing(RedisKeys::counted_second), "blmpop bzmpop"},

    {{Operation::increment},
     "incr incrby incrbyfloat decr decrby hincrby hincrbyfloat zincrby json.numincrby json.nummultby"},
    {{.operation = Operation::increment, .ttl = RedisTtl::option}, "increx"},
    {{Operation::remove, RedisKeys::all}, "del unlink"},
    {{Operation::remove}, "getdel delex delifeq"},

    {{Operation::flush, RedisKeys::none}, "flushall flushdb"},
    {{.operation = Operation::write, .is_migration = true}, "restore restore-asking"},
    // A script's own calls follow it on lines of their own, so its keys would be counted twice.
    {{.keys = RedisKeys::none}, "eval evalsha eval_ro evalsha_ro fcall fcall_ro script function"},
    {{.keys = RedisKeys::none},
     "ping echo select auth hello quit reset multi exec discard watch unwatch wait waitaof client command "
     "config info time role dbsize keys scan clusterscan randomkey swapdb save bgsave "
     "bgrewriteaof lastsave shutdown slowlog commandlog hotkeys latency memory object xinfo debug pfdebug "
     "pfselftest lolwut acl module monitor cluster asking readonly readwrite migrate trimslots failover "
     "replconf replicaof slaveof sync psync publish spublish subscribe psubscribe ssubscribe unsubscribe "
     "punsubscribe sunsubscribe pubsub"},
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
