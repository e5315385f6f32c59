#include "vecadd_streams/tool/request.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "common/host.hpp"
#include "util/status.hpp"
#include "util/verify.hpp"
#include "vecadd_streams/chunks.hpp"
#include "vecadd_streams/tool/vector_file.hpp"
#include "vecadd_streams/wrapper.hpp"

namespace laurentia::vecadd {
namespace {

constexpr const char* name = "vecadd_streams";
constexpr std::size_t default_count = 1 << 25;

// In the order given, without repeats; `otherwise` if none is given.
template <class T>
std::vector<T> choices(const std::vector<T>& given, T otherwise) {
  std::vector<T> distinct;
  for (const T& each : given) {
    if (!std::ranges::contains(distinct, each)) distinct.push_back(each);
  }
  return distinct.empty() ? std::vector{otherwise} : distinct;
}

int run_jobs(const Request& request, const std::shared_ptr<const Inputs>& inputs, const Settings& settings,
             const std::vector<std::string>& files) {
  std::vector<Case> cases;
  for (const Memory memory : choices(request.memories, Memory::pinned)) {
    for (const std::size_t count : choices(request.counts, inputs ? inputs->a.size() : default_count)) {
      for (const int streams : choices(request.streams, 0)) {
        for (const std::size_t segment : choices<std::size_t>(request.segments, 0)) {
          cases.push_back(case_of({memory, count, streams, segment, inputs}, settings.seed));
          Pipeline::settle(plan_for(Schedule::depth_first, segment, streams),
                           count);  // refuse it before any work
        }
      }
    }
  }
  return run_benchmark({name, [&](const Settings&) { return cases; }, true, files}, settings);
}

// The files are parsed side by side.
std::vector<std::vector<float>> read_equal_vectors(const std::vector<std::string>& paths) {
  std::vector<std::vector<float>> vectors(paths.size());
  std::vector<FirstError> errors(paths.size());
#pragma omp parallel for num_threads(paths.size())
  for (std::size_t i = 0; i < paths.size(); ++i) errors[i].guard([&] { vectors[i] = read_vector(paths[i]); });
  for (std::size_t i = 0; i < paths.size(); ++i) {
    errors[i].rethrow();
    if (vectors[i].size() == vectors[0].size()) continue;
    throw InputError("the vectors differ in length: " + paths[0] + " has " +
                     std::to_string(vectors[0].size()) + " values and " + paths[i] + " has " +
                     std::to_string(vectors[i].size()));
  }
  return vectors;
}

int judge(const Inputs& inputs, const std::vector<float>& expected, const std::string& path) {
  const std::size_t at = first_wrong(
      expected.size(), [&](std::size_t i) { return close_enough(inputs.a[i], inputs.b[i], expected[i]); });
  if (at == expected.size()) {
    tell("the solution is correct: all " + std::to_string(at) + " values match " + path);
    return exit_ok;
  }
  tell("the solution differs from " + path + " at index " + std::to_string(at) + ": got " +
       exact_text(inputs.a[at] + inputs.b[at]) + ", expected " + exact_text(expected[at]));
  return exit_wrong;
}

int run_files(const Request& request, Settings settings) {
  if (request.inputs.size() != 2) throw InputError("-i takes two files, as A,B");
  std::vector<std::string> files = request.inputs;
  if (!request.expected.empty()) files.push_back(request.expected);
  require_separate_streams(files);
  require_distinct(request.output, files);
  std::optional<Output> output;
  if (!request.output.empty()) output.emplace(request.output);

  std::vector<std::vector<float>> vectors = read_equal_vectors(files);
  const auto inputs = std::make_shared<const Inputs>(Inputs{std::move(vectors[0]), std::move(vectors[1])});
  files.push_back(request.output);
  settings.tables_to_stderr = request.output == "-";
  const int status = run_jobs(request, inputs, settings, files);
  if (status != exit_ok || settings.list || settings.list_devices) return status;

  // Every variant has just matched this sum bit for bit.
  if (output) {
    HostBuffer<float> sum(inputs->a.size());
    add_on_cpu({inputs->a, inputs->b, sum});
    write_vector(sum, format_of(request.output), *output);
    output->commit();
  }
  return request.expected.empty() ? exit_ok : judge(*inputs, vectors[2], request.expected);
}

}  // namespace

// Allows rounding to two decimal places, or to 0.5% of the operands where they are small, on top of the
// rounding of each number to a float.
bool close_enough(float a, float b, float expected) {
  const float sum = a + b;
  if (!std::isfinite(sum) || !std::isfinite(expected)) return identical(sum, expected);
  const double scale = std::abs(double{a}) + std::abs(double{b});
  return std::abs(double{sum} - expected) <= 0.005 * std::min(scale, 1.0) + FLT_EPSILON * scale;
}

int serve(const Request& request, const Settings& settings) {
  if (!request.inputs.empty()) return run_files(request, settings);
  const bool preset = request.counts.empty() && request.memories.empty() && request.streams.empty() &&
                      request.segments.empty();
  return preset ? run_benchmark({name, preset_cases}, settings) : run_jobs(request, nullptr, settings, {});
}

}  // namespace laurentia::vecadd
