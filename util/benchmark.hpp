// What a benchmark hands to the harness: cases, each with a problem and its variants.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "util/run.hpp"

namespace laurentia {

// `standard` is the one called "default". `sweep` holds series of sizes.
enum class Preset { tiny, standard, full, sweep };

// The options that every benchmark takes.
struct Settings {
  Preset preset = Preset::standard;
  std::vector<std::string> cases;
  std::vector<std::string> variants;
  bool list = false;
  bool list_devices = false;
  std::optional<int> warmup;
  std::optional<int> reps;
  std::optional<double> time_limit_s;
  bool once = false;
  bool warm_cache = false;
  std::optional<int> device;
  int threads = 0;
  std::uint64_t seed = 1;
  std::string json;
  std::string csv;
  std::string trace;
  bool require_gpu = false;
  bool tables_to_stderr = false;  // standard output is taken by a file of the program's own
  std::string command;
};

// What is wrong with an answer; nothing if it is right.
using Mismatch = std::optional<std::string>;

// A case's input, its right answer, and the place where a variant leaves its own.
class Problem {
 public:
  virtual ~Problem() = default;
  virtual void poison() = 0;
  virtual Mismatch check() const = 0;
};

enum class Backend { cpu, gpu };

enum class Role {
  baseline,  // the classic kernel
  rung,      // another step of the ladder
  tuned,
  peer,
  ceiling,  // computes no answer. It bounds the kernel clock if it has a kernel stage, else the run clock.
};

template <class P>
struct Variant {
  std::string name;
  Role role;
  Backend backend;
  std::function<void(P&, Run&)> body;
  std::string unavailable;         // if set, why the variant is skipped
  std::uint64_t device_bytes = 0;  // if it needs more than the case declares; it is skipped without them
};

struct CaseInfo {
  std::string name;
  std::uint64_t bytes = 0;  // moved by one run
  std::uint64_t items = 0;
  std::string unit = "B";  // of the rate: "B" counts bytes; any other, such as "lookups", counts items
  Values parameters;
  std::uint64_t host_bytes = 0;  // peak needs: a preset leaves out what the machine cannot hold
  std::uint64_t device_bytes = 0;
  std::string checked_against = "reference";
  int threads = 0;     // if set, CPU variants get this many, whatever --threads says
  std::string series;  // in the sweep preset, shared by the cases that differ only in size
};

struct Case {
  CaseInfo info;
  std::function<std::unique_ptr<Problem>()> create;  // called only if the case runs
  std::vector<Variant<Problem>> variants;
};

// `arguments` are kept, and given to P's constructor when the case runs.
template <class P, class... Arguments>
Case make_case(CaseInfo info, const std::vector<Variant<P>>& variants, const Arguments&... arguments) {
  Case made{std::move(info), [=] { return std::make_unique<P>(arguments...); }, {}};
  for (const Variant<P>& variant : variants) {
    const auto body = [typed = variant.body](Problem& problem, Run& run) {
      typed(static_cast<P&>(problem), run);
    };
    made.variants.push_back(
        {variant.name, variant.role, variant.backend, body, variant.unavailable, variant.device_bytes});
  }
  return made;
}

struct Benchmark {
  std::string name;
  std::function<std::vector<Case>(const Settings&)> cases;  // those of settings.preset
  bool users_own = false;           // the cases come from the command line: one too large is an error
  std::vector<std::string> inputs;  // files that no result may replace
};

// Runs, checks, prints and saves. Returns the exit status.
int run_benchmark(const Benchmark& benchmark, const Settings& settings);

// Pinned where there is a GPU to pin for.
inline Memory pinned_if_possible() { return have_gpu() ? Memory::pinned : Memory::pageable; }

}  // namespace laurentia
