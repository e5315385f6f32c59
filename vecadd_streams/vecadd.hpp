// c = a + b over floats, at the speed of the memory or the link that holds them. Results match the
// CPU's bit for bit, subnormals included. `c` may be `a` or `b`. Unequal lengths are a
// std::invalid_argument.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "common/pipeline.hpp"

namespace laurentia::vecadd {

struct Operands {
  Operands(std::span<const float> left, std::span<const float> right, std::span<float> sum);

  const float* a;
  const float* b;
  float* c;
  std::size_t count;
};

void add_on_cpu(const Operands& host);

// The arrays are in device memory or pinned host memory.
void add_async(const Operands& device, cudaStream_t stream);

enum class Method { depth_first, breadth_first, by_role, graph, zero_copy, staged };

// What is left at its default is chosen to suit the input.
struct Options {
  std::optional<Method> method;  // pageable memory cannot use graph or zero_copy
  int streams = 0;
  std::size_t segment = 0;  // floats
};

// Adds host vectors of any length on the GPU, in at most 512 MiB of device memory. Construction does
// all the allocating; each run() adds what the arrays hold at that time.
class HostAdder {
 public:
  explicit HostAdder(const Operands& host, const Options& options = {});

  void run(Timeline* timeline = nullptr);

  // Such as "by role, 4 segments of 4194304 floats in flight".
  std::string describe() const;

 private:
  void add_part(Method method, std::size_t first, std::size_t count, Timeline* timeline);
  std::size_t race(Timeline* timeline);

  Operands host_;
  std::optional<Method> method_;  // none until the first run has tried the candidates
  std::optional<Pipeline> pipeline_;
  std::optional<Stream> stream_;
};

}  // namespace laurentia::vecadd
