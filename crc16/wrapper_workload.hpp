// A benchmark case's data and answers, and the variants that live outside wrapper.cpp.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "crc16/crc.hpp"
#include "util/benchmark.hpp"
#include "util/input.hpp"

namespace laurentia::crc {

// How a batch's bytes are cut into messages.
struct Lengths {
  std::uint64_t shortest = 0;  // drawn evenly, both ends included
  std::uint64_t longest = 0;
  std::uint64_t huge = 0;  // this many more messages, evenly spaced, take half of the bytes
};

// The seeded lengths of a batch. They are drawn in pairs that add up to shortest + longest, so the size
// of the batch is known without drawing them.
struct BatchShape {
  BatchShape(const Lengths& cut, std::uint64_t about_bytes);
  HostBuffer<std::uint64_t> offsets(std::uint64_t seed) const;

  Lengths lengths;
  std::uint64_t pairs, huge_bytes, count, bytes;
};

// A batch of packed messages or, with no offsets, one message.
struct WorkloadData {
  FileContents contents;
  HostBuffer<std::uint64_t> offsets;
};

struct Workload : Problem, WorkloadData {
  Workload(const CrcModel& crc, const std::function<WorkloadData()>& create);

  void poison() override;
  Mismatch check() const override;

  bool is_batch() const { return !offsets.empty(); }
  Bytes bytes() const { return contents.bytes(); }
  Bytes message(std::size_t i) const {
    return is_batch() ? bytes().subspan(offsets[i], offsets[i + 1] - offsets[i]) : bytes();
  }

  CrcModel model;
  HostBuffer<std::uint64_t> results, expected;
};

// Up to here the expected CRCs come from `bitwise`; beyond, from `bytewise` on all threads.
inline constexpr std::uint64_t most_checked_bitwise = 1 << 20;

std::vector<Variant<Workload>> classic_variants(const CrcModel& model, std::uint64_t bytes);

// None if the peer lacks the model. Where its library is absent, the variant says so.
std::optional<Variant<Workload>> nvcomp_variant(const CrcModel& model);
std::optional<Variant<Workload>> isal_variant(const CrcModel& model);

}  // namespace laurentia::crc
