// The classic GPU CRC, for 16-bit models. The message is cut into big-endian 16-bit words, and the CRC is
// the XOR of word * beta over all of them, where beta = x^(16 * (words after it + 1)) mod G.
#pragma once

#include <cstdint>
#include <span>

#include "common/cuda.hpp"
#include "crc16/crc.hpp"

namespace laurentia::crc::classic {

inline constexpr int width = 16;
inline constexpr int block_words = 256;

// How a block XORs its threads' terms: thread 0 alone, or a tree in shared memory.
enum class Reduction { serial, tree };

// Writes one partial result for each block_words words, or part of that many.
struct Segment {
  const std::uint16_t* words;  // as they lie in the message
  const std::uint16_t* betas;
  std::size_t count;
  std::uint16_t* partials;
};
void launch(const CrcModel& model, Reduction reduction, const Segment& segment, cudaStream_t stream);

// An odd length leaves the first byte over, for finish().
inline Bytes whole_words(Bytes message) { return message.subspan(message.size() % 2); }

void fill_betas(const CrcModel& model, std::span<std::uint16_t> betas);

std::uint64_t finish(const CrcModel& model, Bytes message, std::span<const std::uint16_t> partials);

}  // namespace laurentia::crc::classic
