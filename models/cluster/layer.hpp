#pragma once

#include <cstdint>
#include <span>

#include "models/cluster/call.hpp"

namespace stampede {

/// A read that is known on arrival to be a hit at its key's owner. If every layer agrees, it is counted at
/// once and never becomes a `Request`.
struct EarlyHit {
  const Arrival& arrival;
  std::uint32_t client;
  NodeId node;
  /// The value is the one that the database held at this time.
  Time as_of;
  /// This is the time from sending the lookup to its answer.
  Duration lookup;
  /// This is the time from the arrival to the user's answer. A layer that delays the answer adds to it.
  Duration latency;
  bool is_stale = false;
};

/// The terms on which a layer lets a hit skip it. They must hold until the scheduler's next action.
struct HitTerms {
  enum class Consent : std::uint8_t { never, always, if_asked };

  Consent consent = Consent::never;
  Duration longest_lookup = kNever;
  Duration longest_latency = kNever;
};

/// The interface that all layers share, whatever their messages are. A layer that does not override
/// `hit_terms` turns early hits off.
class LayerBase {
 public:
  virtual ~LayerBase() = default;

  virtual HitTerms hit_terms() const { return {}; }
  /// Under `if_asked`, lets the layer fetch what it will need for these arrivals. It must change nothing.
  virtual void expect(std::span<const Arrival> /*batch*/) const {}
  /// Under `if_asked`, returns whether this hit may skip the layer. It must leave the layer as it was.
  virtual bool allows(EarlyHit& /*hit*/) { return true; }
  /// Under `if_asked`, does to the layer what the hit would have done on its way through.
  virtual void note(const EarlyHit& /*hit*/) {}

  /// This is called when a `set` event has changed the options that the layer refers to.
  virtual void on_settings_changed() {}
  /// Returns whether everything that the layer lends out has been given back. That must be true when the
  /// run is over.
  virtual bool is_idle() const { return true; }

 protected:
  static constexpr HitTerms kAlways{HitTerms::Consent::always};
  static constexpr HitTerms kIfAsked{HitTerms::Consent::if_asked};
};

/// One behaviour of a client, as in Finagle and tower. It sees each message on its way down and the result on
/// its way up, and knows no other layer. What it does not override, it passes on.
template <class Message, class Result>
class Layer : public LayerBase {
 public:
  Layer() = default;
  Layer(const Layer&) = delete;
  Layer& operator=(const Layer&) = delete;

  /// The result may come before this returns.
  virtual void send(Message& message) { pass_down(message); }
  /// This is called when a layer above has stopped waiting for the message's result.
  virtual void abandon(Message& message) { abandon_below(message); }
  virtual void receive(Message& message, Result result) { pass_up(message, result); }

  void stack_on(Layer& below) {
    below_ = &below;
    below.above_ = this;
  }

 protected:
  void pass_down(Message& message) { below_->send(message); }
  void abandon_below(Message& message) { below_->abandon(message); }
  void pass_up(Message& message, Result result) { above_->receive(message, result); }

 private:
  Layer* below_ = nullptr;
  Layer* above_ = nullptr;
};

/// Each request that is sent gets exactly one outcome, unless it is abandoned first.
using RequestLayer = Layer<Request, const Outcome&>;

/// Each awaited call gets exactly one answer, unless it is abandoned first. A query also comes back when it
/// is no longer awaited, because it held a connection and may still fill the cache. No other call does.
using CallLayer = Layer<Call, Answer>;

}  // namespace stampede
