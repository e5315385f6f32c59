// Folding: 16 bytes that lie D bytes before others can be multiplied by x^(8 D) and XORed into them
// without changing the CRC. Several accumulators do so side by side, then fold into each other, and the
// last one is halved until it is 16 bytes wide. One loop serves every vector width.
#include "crc16/fold.hpp"

#include <bit>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace laurentia::crc {
namespace detail {

FoldKeys::FoldKeys(const gf2::Modulus& modulus) {
  // The product of two reflected numbers comes out one bit low, so those keys are one power short.
  const std::uint64_t next_half = modulus.power_of_x(64);
  std::uint64_t short_power = modulus.power_of_x(8 * fold_bytes - 1);
  for (std::size_t k = 0; k < normal.ladder.size(); ++k) {
    const std::uint64_t power = modulus.times_x(short_power);
    normal.ladder[k] = {power, modulus.multiply(power, next_half)};
    reflected.ladder[k] = {gf2::reflect(modulus.multiply(short_power, next_half), 64),
                           gf2::reflect(short_power, 64)};
    short_power = modulus.multiply(short_power, power);
  }

  std::uint64_t quotient = 0;
  std::uint64_t remainder = modulus.poly;
  for (int bit = 0; bit < 64; ++bit, remainder = modulus.times_x(remainder))
    quotient = quotient << 1 | remainder >> 63;
  normal.barrett = {quotient, modulus.poly};
  reflected.barrett = {gf2::reflect(quotient, 64) << 1 | 1, gf2::reflect(modulus.poly, 64) << 1};
}

}  // namespace detail

#ifdef __x86_64__
namespace {

using detail::FoldKeys;
using detail::KeyPair;

#define CLMUL128 __attribute__((target("pclmul,sse4.1")))
#define CLMUL256 __attribute__((target("pclmul,vpclmulqdq,avx2")))
#define CLMUL512 __attribute__((target("pclmul,vpclmulqdq,avx512f,avx512bw,gfni")))

// The vector types change in place, because the shared loop is compiled for no particular target and so
// may not pass them by value. turn() takes an unreflected model's bytes to an order in which they can be
// multiplied, and back.
struct Vector128 {
  static constexpr int accumulators = 8;
  static constexpr bool turn_reflects = false;

  CLMUL128 static __m128i reversal() {
    return _mm_set_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  }
  CLMUL128 static __m128i pair(const KeyPair& key) { return _mm_set_epi64x(key[1], key[0]); }
  CLMUL128 void load(const void* from) { bits = _mm_loadu_si128(static_cast<const __m128i*>(from)); }
  CLMUL128 void repeat(const KeyPair& key) { bits = pair(key); }
  CLMUL128 void add(std::uint64_t word) { bits ^= _mm_cvtsi64_si128(static_cast<long long>(word)); }
  CLMUL128 void turn() { bits = _mm_shuffle_epi8(bits, reversal()); }
  CLMUL128 void fold(const Vector128& key, const Vector128& next) {
    bits =
        _mm_clmulepi64_si128(bits, key.bits, 0x00) ^ next.bits ^ _mm_clmulepi64_si128(bits, key.bits, 0x11);
  }

  // Appends the last `count` bytes of `end`, and moves the `count` that no longer fit to `overflow`.
  CLMUL128 void shift_in(const Vector128& end, std::size_t count, Vector128& overflow) {
    const __m128i source = _mm_sub_epi8(_mm_set1_epi8(static_cast<char>(count - 1)), reversal());
    overflow.bits = _mm_shuffle_epi8(bits, source);
    bits = _mm_blendv_epi8(end.bits, _mm_shuffle_epi8(bits, source & _mm_set1_epi8(15)), source);
  }

  // The register after these 16 bytes: one more fold, by 8 bytes, and then Barrett's reduction.
  CLMUL128 std::uint64_t reduce_normal(const FoldKeys& keys) const {
    const __m128i barrett = pair(keys.normal.barrett);
    const __m128i wide =
        _mm_clmulepi64_si128(bits, pair(keys.normal.ladder[0]), 0x01) ^ _mm_slli_si128(bits, 8);
    const __m128i quotient = _mm_clmulepi64_si128(wide, barrett, 0x01) ^ wide;
    return __builtin_bswap64((_mm_clmulepi64_si128(quotient, barrett, 0x11) ^ wide)[0]);
  }
  CLMUL128 std::uint64_t reduce_reflected(const FoldKeys& keys) const {
    const __m128i barrett = pair(keys.reflected.barrett);
    const __m128i wide =
        _mm_clmulepi64_si128(bits, pair(keys.reflected.ladder[0]), 0x10) ^ _mm_srli_si128(bits, 8);
    const __m128i quotient = _mm_clmulepi64_si128(wide, barrett, 0x00);
    // The key has no room for the polynomial's constant term.
    const std::uint64_t times_one = quotient[0] * (keys.normal.barrett[1] & 1);
    return (_mm_clmulepi64_si128(quotient, barrett, 0x10) ^ wide)[1] ^ times_one;
  }

  __m128i bits;
};

struct Vector256 {
  using Half = Vector128;
  static constexpr int accumulators = 8;
  static constexpr bool turn_reflects = false;

  CLMUL256 void load(const void* from) { bits = _mm256_loadu_si256(static_cast<const __m256i*>(from)); }
  CLMUL256 void repeat(const KeyPair& key) { bits = _mm256_set_epi64x(key[1], key[0], key[1], key[0]); }
  CLMUL256 void add(std::uint64_t word) { bits ^= _mm256_set_epi64x(0, 0, 0, word); }
  CLMUL256 void turn() { bits = _mm256_shuffle_epi8(bits, _mm256_broadcastsi128_si256(Half::reversal())); }
  CLMUL256 void fold(const Vector256& key, const Vector256& next) {
    bits = _mm256_clmulepi64_epi128(bits, key.bits, 0x00) ^ next.bits ^
           _mm256_clmulepi64_epi128(bits, key.bits, 0x11);
  }
  CLMUL256 void split(Half& low, Half& high) const {
    low.bits = __builtin_shufflevector(bits, bits, 0, 1);
    high.bits = __builtin_shufflevector(bits, bits, 2, 3);
  }

  __m256i bits;
};

struct Vector512 {
  using Half = Vector256;
  static constexpr int accumulators = 4;
  // On Intel a byte shuffle would queue for the multiplier's port. Reflecting each byte does not.
  static constexpr bool turn_reflects = true;

  CLMUL512 void load(const void* from) { bits = _mm512_loadu_si512(from); }
  CLMUL512 void repeat(const KeyPair& key) { bits = _mm512_set4_epi64(key[1], key[0], key[1], key[0]); }
  CLMUL512 void add(std::uint64_t word) { bits ^= _mm512_maskz_set1_epi64(1, word); }
  CLMUL512 void turn() {
    bits = _mm512_gf2p8affine_epi64_epi8(bits, _mm512_set1_epi64(0x8040201008040201), 0);
  }
  CLMUL512 void fold(const Vector512& key, const Vector512& next) {
    bits = _mm512_ternarylogic_epi64(_mm512_clmulepi64_epi128(bits, key.bits, 0x00),
                                     _mm512_clmulepi64_epi128(bits, key.bits, 0x11), next.bits, 0x96);
  }
  CLMUL512 void split(Half& low, Half& high) const {
    low.bits = __builtin_shufflevector(bits, bits, 0, 1, 2, 3);
    high.bits = __builtin_shufflevector(bits, bits, 4, 5, 6, 7);
  }

  __m512i bits;
};

template <class Vector, bool Reflected>
class Folder {
 public:
  explicit Folder(const FoldKeys& keys) : keys_(keys) {}

  std::uint64_t run(std::uint64_t state, Bytes bytes) const {
    if constexpr (width > detail::fold_bytes) {
      if (bytes.size() < 4 * width) return Folder<typename Vector::Half, Reflected>(keys_).run(state, bytes);
    }
    Vector sum;
    sum.load(bytes.data());
    sum.add(state);
    turn(sum);
    bytes = bytes.subspan(width);
    if (bytes.size() >= stride - width) fold_side_by_side(sum, bytes);
    return finish(sum, bytes);
  }

  // Takes over from a vector twice as wide.
  std::uint64_t resume(Vector& low, Vector& high, Bytes bytes) const {
    Vector key;
    load_key(key, width);
    turn(low);
    turn(high);
    low.fold(key, high);
    return finish(low, bytes);
  }

 private:
  static constexpr std::size_t width = sizeof(Vector);
  static constexpr int ways = Vector::accumulators;
  static constexpr std::size_t stride = ways * width;

  static void turn(Vector& vector) {
    if constexpr (!Reflected) vector.turn();
  }

  static void absorb(Vector& sum, const Vector& key, const std::byte* from) {
    Vector next;
    next.load(from);
    turn(next);
    sum.fold(key, next);
  }

  void load_key(Vector& key, std::size_t distance) const {
    const FoldKeys::OfOrder& keys = Reflected || Vector::turn_reflects ? keys_.reflected : keys_.normal;
    key.repeat(keys.ladder[std::countr_zero(distance / detail::fold_bytes)]);
  }

  void fold_side_by_side(Vector& sum, Bytes& bytes) const {
    // The hardware's prefetchers stop at the end of each page.
    constexpr std::size_t prefetch_distance = 2048;
    constexpr std::size_t line = 64;
    Vector sums[ways];
    sums[0] = sum;
#pragma GCC unroll 8
    for (int i = 1; i < ways; ++i) {
      sums[i].load(&bytes[(i - 1) * width]);
      turn(sums[i]);
    }
    Vector key;
    load_key(key, stride);
    const auto step = [&] {
#pragma GCC unroll 8
      for (int i = 0; i < ways; ++i) absorb(sums[i], key, &bytes[i * width]);
      bytes = bytes.subspan(stride);
    };
    bytes = bytes.subspan(stride - width);
    while (bytes.size() >= prefetch_distance + stride) {
#pragma GCC unroll 8
      for (std::size_t at = 0; at < stride; at += line) __builtin_prefetch(&bytes[prefetch_distance + at]);
      step();
    }
    while (bytes.size() >= stride) step();
#pragma GCC unroll 8
    for (int apart = ways / 2; apart > 0; apart /= 2) {
      load_key(key, apart * width);
#pragma GCC unroll 8
      for (int i = 0; i < apart; ++i) sums[i].fold(key, sums[i + apart]);
    }
    sum = sums[0];
  }

  std::uint64_t finish(Vector& sum, Bytes bytes) const {
    Vector key;
    load_key(key, width);
    for (; bytes.size() >= width; bytes = bytes.subspan(width)) absorb(sum, key, bytes.data());
    if constexpr (width > detail::fold_bytes) {
      typename Vector::Half low;
      typename Vector::Half high;
      turn(sum);
      sum.split(low, high);
      return Folder<typename Vector::Half, Reflected>(keys_).resume(low, high, bytes);
    } else {
      if (!bytes.empty()) absorb_tail(sum, key, bytes);
      return Reflected ? sum.reduce_reflected(keys_) : sum.reduce_normal(keys_);
    }
  }

  // The load ends with the message, and so starts among bytes that are already summed.
  static void absorb_tail(Vector& sum, const Vector& key, Bytes tail) {
    Vector end;
    Vector rest = sum;
    end.load(tail.data() + tail.size() - width);
    turn(rest);
    rest.shift_in(end, tail.size(), sum);
    turn(rest);
    turn(sum);
    sum.fold(key, rest);
  }

  const FoldKeys& keys_;
};

// Flattening compiles the shared loop once for each target.
template <bool Reflected>
[[gnu::flatten]] CLMUL128 std::uint64_t fold128(const FoldKeys& keys, std::uint64_t state, Bytes bytes) {
  return Folder<Vector128, Reflected>(keys).run(state, bytes);
}
template <bool Reflected>
[[gnu::flatten]] CLMUL256 std::uint64_t fold256(const FoldKeys& keys, std::uint64_t state, Bytes bytes) {
  return Folder<Vector256, Reflected>(keys).run(state, bytes);
}
template <bool Reflected>
[[gnu::flatten]] CLMUL512 std::uint64_t fold512(const FoldKeys& keys, std::uint64_t state, Bytes bytes) {
  return Folder<Vector512, Reflected>(keys).run(state, bytes);
}

std::size_t count_paths() {
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("pclmul") || !__builtin_cpu_supports("sse4.1")) return 1;
  if (!__builtin_cpu_supports("vpclmulqdq") || !__builtin_cpu_supports("avx2")) return 2;
  return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("gfni") ? 4 : 3;
}

}  // namespace

detail::Fold detail::fold_for(CpuPath path, bool reflected) {
  constexpr Fold folds[][2] = {{nullptr, nullptr},
                               {fold128<false>, fold128<true>},
                               {fold256<false>, fold256<true>},
                               {fold512<false>, fold512<true>}};
  return folds[static_cast<int>(path)][reflected];
}
#else
namespace {
std::size_t count_paths() { return 1; }
}  // namespace

detail::Fold detail::fold_for(CpuPath, bool) { return nullptr; }
#endif

std::span<const CpuPath> cpu_paths() {
  static constexpr CpuPath paths[] = {CpuPath::tables, CpuPath::clmul128, CpuPath::clmul256,
                                      CpuPath::clmul512};
  return {paths, count_paths()};
}

std::string_view name_of(CpuPath path) {
  constexpr std::string_view names[] = {"tables", "clmul128", "clmul256", "clmul512"};
  return names[static_cast<int>(path)];
}

}  // namespace laurentia::crc
