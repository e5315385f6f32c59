// Only a polynomial that beats the record matters, and the longer the record, the sooner the rest fail.
// So sparse samples of the width set a record before the pass that tests every candidate against it.
#include "polysearch/best.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <vector>

#include "common/error.hpp"
#include "common/host.hpp"
#include "polysearch/cost.hpp"
#include "polysearch/distance.hpp"
#include "polysearch/polynomial.hpp"

namespace laurentia::polysearch {
namespace {

void validate_best(int width, int hd) {
  validate_width(width);
  if (hd < 3 || hd > width + 1) {
    throw std::invalid_argument("at width " + std::to_string(width) +
                                " the Hamming distance must be from 3 to " + std::to_string(width + 1) +
                                ", not " + std::to_string(hd));
  }
}

class Contest {
 public:
  Contest(int width, int hd, Engine& engine) : engine_(engine), plan_({width, 1, hd}), record_{hd} {}

  const Record& record() const { return record_; }

  // The first candidate to equal the old record takes it, so that the smallest holds it in the end.
  void run(Shard shard, const std::function<void(double)>& progress) {
    constexpr double batch_seconds = 0.3;
    require(std::max<std::uint64_t>(record_.data_bits, 1));
    const std::uint64_t total = shard.size_of(std::uint64_t{1} << (plan_.goal.width - 1));
    for (std::uint64_t done = 0; done < total && !unbeatable_;) {
      const double affordable = std::clamp<double>(batch_seconds * engine_.speed() / forecast(plan_).cost,
                                                   1024, std::max<double>(1024, engine_.capacity()));
      const std::size_t size =
          std::min<std::uint64_t>({static_cast<std::uint64_t>(affordable), engine_.capacity(), total - done});
      for (std::vector<Koopman> left = survivors({nullptr, done, size, shard});
           !left.empty() && crown(left[0]);) {
        left = survivors({.listed = left.data() + 1, .size = left.size() - 1});
      }
      done += size;
      if (progress) progress(static_cast<double>(done) / static_cast<double>(total));
    }
  }

 private:
  void require(std::uint64_t data_bits) {
    plan_ = Plan({plan_.goal.width, data_bits, plan_.goal.hd});
    unbeatable_ = false;
  }

  std::vector<Koopman> survivors(const Batch& batch) {
    std::vector<Koopman> found;
    engine_.test(plan_, batch, [&](auto some) { found.insert(found.end(), some.begin(), some.end()); });
    return found;
  }

  // Makes a survivor the holder. False if its length cannot be beaten: it uses up every syndrome.
  bool crown(Koopman polynomial) {
    const Goal goal = plan_.goal;
    const std::uint64_t period = period_of(polynomial);
    const Finding found =
        finder_.shortest(polynomial, goal.hd - 1, period, {.threads = thread_count()}, goal.length());
    if (found.error.empty() && found.clean < period) {
      throw ResourceError("the length of " + to_text(polynomial) + " at HD " + std::to_string(goal.hd) +
                          " is beyond the memory that an exact test may use");
    }
    record_ = {goal.hd, found.clean - goal.width, polynomial};
    unbeatable_ = found.clean == gf2::low_mask(goal.width);
    if (!unbeatable_) require(record_.data_bits + 1);
    return !unbeatable_;
  }

  Engine& engine_;
  Plan plan_;
  Record record_;
  bool unbeatable_ = false;
  ErrorFinder finder_;
};

}  // namespace

Record best(int width, int hd, Engine& engine, const std::function<void(double)>& progress) {
  constexpr int smallest_sample_bits = 9;
  constexpr int bits_between_samples = 5;
  validate_best(width, hd);
  Contest contest(width, hd, engine);
  for (int bits = std::min(width - 1 - smallest_sample_bits, 40); bits > 2; bits -= bits_between_samples) {
    // An odd stride gives a sample with every pattern of bits.
    const std::uint64_t stride = (std::uint64_t{1} << bits) + 1;
    contest.run({stride / 3, stride}, {});
  }
  contest.run({}, progress);
  return contest.record();
}

double cost_of_best(int width, int hd) {
  validate_best(width, hd);
  // The record stands about where one candidate in all would be expected to survive.
  std::uint64_t data_bits = 1;
  while (data_bits < std::uint64_t{1} << (width - 2) &&
         expected_errors(width, data_bits + width, (hd - 1) & ~1, true) < width * std::log(2)) {
    data_bits += 1 + data_bits / 16;
  }
  return std::ldexp(forecast(Plan({width, data_bits, hd})).cost, width - 2);
}

}  // namespace laurentia::polysearch
