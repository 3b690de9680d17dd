#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

namespace stampede {

/// Turns a file's bytes into its content. Its `InputError`s do not name the file.
class Decoder {
 public:
  virtual ~Decoder() = default;
  /// Takes bytes from the front of `input`, and returns how many it wrote to `output`.
  virtual std::size_t decode(std::string_view& input, std::span<char> output) = 0;
  /// Returns whether the input so far is a complete stream.
  virtual bool is_complete() const = 0;
};

/// Returns the decoder for a file that begins with these bytes.
std::unique_ptr<Decoder> decoder_for(std::string_view start);

}  // namespace stampede
