#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <string>

#include "polysearch/engine.hpp"
#include "util/benchmark.hpp"
#include "util/random.hpp"
#include "util/testing.hpp"

namespace laurentia::polysearch {

inline Koopman random_polynomial(Random& random, int width) {
  const Koopman top = Koopman{1} << (width - 1);
  return top | random.below(top);
}

// The base of a suite that runs once on each engine.
class OnEachEngine : public ::testing::TestWithParam<Backend> {
 protected:
  void SetUp() override {
    if (on_gpu() && !have_gpu()) GTEST_SKIP() << "needs a GPU";
    engine_ = on_gpu() ? gpu_engine({.capacity = 1 << 18}) : cpu_engine();
  }

  static bool on_gpu() { return GetParam() == Backend::gpu; }
  Engine& engine() { return *engine_; }

 private:
  std::unique_ptr<Engine> engine_;
};

// NOLINTBEGIN(bugprone-macro-parentheses): the argument names a class
#define ON_EACH_ENGINE(Suite)                                                                \
  class Suite : public OnEachEngine {};                                                      \
  INSTANTIATE_TEST_SUITE_P(Polysearch, Suite, ::testing::Values(Backend::cpu, Backend::gpu), \
                           [](const auto& each) { return each.param == Backend::gpu ? "gpu" : "cpu"; })
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace laurentia::polysearch
