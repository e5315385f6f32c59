#include <algorithm>

#include "crc16/baseline.hpp"

namespace laurentia::crc::classic {
namespace {

// Shift and add, then long division.
LAURENTIA_HD std::uint16_t multiply(unsigned a, unsigned b, unsigned poly) {
  unsigned product = 0;
  for (int bit = 0; bit < width; ++bit) {
    if (b >> bit & 1) product ^= a << bit;
  }
  for (int bit = 2 * width - 2; bit >= width; --bit) {
    if (product >> bit & 1) product ^= (poly | 1 << width) << (bit - width);
  }
  return static_cast<std::uint16_t>(product);
}

template <Reduction How>
__global__ void multiply_words(Segment segment, unsigned poly, bool refin) {
  __shared__ std::uint16_t terms[block_words];
  const std::size_t index = std::size_t{blockIdx.x} * block_words + threadIdx.x;
  std::uint16_t term = 0;
  if (index < segment.count) {
    const unsigned stored = segment.words[index];
    const unsigned word = refin ? __brev(stored) >> width : (stored & 0xff) << 8 | stored >> 8;
    term = multiply(word, segment.betas[index], poly);
  }
  terms[threadIdx.x] = term;
  __syncthreads();

  if constexpr (How == Reduction::serial) {
    if (threadIdx.x != 0) return;
    for (int other = 1; other < block_words; ++other) term ^= terms[other];
    segment.partials[blockIdx.x] = term;
  } else {
    for (unsigned apart = block_words / 2; apart > 0; apart /= 2) {
      if (threadIdx.x < apart) terms[threadIdx.x] ^= terms[threadIdx.x + apart];
      __syncthreads();
    }
    if (threadIdx.x == 0) segment.partials[blockIdx.x] = terms[0];
  }
}

}  // namespace

void launch(const CrcModel& model, Reduction reduction, const Segment& segment, cudaStream_t stream) {
  if (segment.count == 0) return;
  const auto kernel =
      reduction == Reduction::serial ? multiply_words<Reduction::serial> : multiply_words<Reduction::tree>;
  kernel<<<ceil_div(segment.count, block_words), block_words, 0, stream>>>(segment, model.poly, model.refin);
  check_launch("launch the classic CRC kernel");
}

void fill_betas(const CrcModel& model, std::span<std::uint16_t> betas) {
  // Each beta is the next one times x^16, which is `poly`: one lookup for each of its bytes.
  std::uint16_t low[256];
  std::uint16_t high[256];
  for (unsigned byte = 0; byte < 256; ++byte) {
    low[byte] = multiply(byte, model.poly, model.poly);
    high[byte] = multiply(byte << 8, model.poly, model.poly);
  }
  constexpr std::size_t run = 1 << 16;
#pragma omp parallel for if (betas.size() > run)
  for (std::size_t first = 0; first < betas.size(); first += run) {
    auto beta = static_cast<std::uint16_t>(model.modulus().power_of_x(width * (first + 1)));
    for (std::size_t after = first; after < std::min(first + run, betas.size()); ++after) {
      betas[betas.size() - 1 - after] = beta;
      beta = low[beta & 0xff] ^ high[beta >> 8];
    }
  }
}

std::uint64_t finish(const CrcModel& model, Bytes message, std::span<const std::uint16_t> partials) {
  const gf2::Modulus modulus = model.modulus();
  std::uint64_t sum = modulus.multiply(model.init, modulus.power_of_x(8 * message.size()));
  if (message.size() % 2 != 0) {
    const auto byte = std::to_integer<std::uint64_t>(message[0]);
    sum ^= modulus.multiply(model.refin ? gf2::reflect(byte, 8) : byte,
                            modulus.power_of_x(8 * (message.size() - 1) + width));
  }
  for (const std::uint16_t partial : partials) sum ^= partial;
  return (model.refout ? gf2::reflect(sum, width) : sum) ^ model.xorout;
}

}  // namespace laurentia::crc::classic
