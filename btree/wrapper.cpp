// The presets, and the cases that users describe.
#include "btree/wrapper.hpp"

#include <cmath>

#include "btree/layout.hpp"
#include "util/size.hpp"
#include "util/status.hpp"

namespace laurentia::btree {
namespace {

constexpr std::size_t Ki = 1 << 10;
constexpr std::size_t Mi = 1 << 20;

bool is_query(Operation operation) { return operation < Operation::build; }

void require_sensible(const Workload& workload) {
  const auto require = [](const char* what, std::size_t count, std::size_t most) {
    if (count >= 1 && count <= most) return;
    throw InputError(std::string(what) + " must be from 1 to " + std::to_string(most) + ", not " +
                     std::to_string(count));
  };
  require("the number of keys", workload.keys, most_entries);
  require("the size of the batch", workload.batch, most_batch);
  require("the size of a range", workload.range, most_entries);
  if (workload.operation == Operation::insert)
    require("the keys and the batch together", workload.keys + workload.batch, most_entries);
  if (workload.operation == Operation::scan)
    require("the entries to scan", workload.batch * std::min(workload.range, workload.keys),
            std::size_t{1} << 48);
  if (std::isnan(workload.hit_rate) || workload.hit_rate < 0 || workload.hit_rate > 1)
    throw InputError("the hit rate must be from 0 to 1");
}

struct Named {
  std::string name;
  Workload workload;
  std::string series;
};

Workload skewed(Workload workload) {
  workload.distribution = Distribution::clustered;
  workload.hit_rate = 0.5;
  return workload;
}

std::vector<Named> tiny_preset() {
  return {{"find-4K", {.keys = 4 * Ki, .batch = Ki}},
          {"count-4K", {Operation::count, 4 * Ki, Ki, 32, Distribution::uniform, 1, 100}},
          {"build-4K", {Operation::build, 4 * Ki}}};
}

std::vector<Named> default_preset() {
  return {{"find-1M-by-4M", {.keys = Mi, .batch = 4 * Mi}},
          {"find-8M-skewed", skewed({.keys = 8 * Mi, .batch = 2 * Mi, .with_baseline = false})},
          {"count-1M", {Operation::count, Mi, Mi}},
          {"build-4M", {Operation::build, 4 * Mi}},
          {"insert-64K-into-4M", {Operation::insert, 4 * Mi, 64 * Ki}}};
}

std::vector<Named> full_preset() {
  const auto large = [](Operation operation, std::size_t keys, std::size_t batch = 64 * Mi) {
    return Workload{
        .operation = operation, .keys = keys, .batch = batch, .with_baseline = false, .with_std = false};
  };
  const auto with = [](Workload workload, auto Workload::* field, auto value) {
    workload.*field = value;
    return workload;
  };
  using enum Operation;
  return {{"find-64K", large(find, 64 * Ki)},
          {"find-1M", with(large(find, Mi), &Workload::with_baseline, true)},
          {"find-16M", with(large(find, 16 * Mi), &Workload::with_std, true)},
          {"find-64M", large(find, 64 * Mi)},
          {"find-256M", large(find, 256 * Mi)},
          {"find-64M-u64", with(large(find, 64 * Mi), &Workload::bits, 64)},
          {"find-64M-skewed", skewed(large(find, 64 * Mi))},
          {"count-64M", large(count, 64 * Mi)},
          {"build-64M", large(build, 64 * Mi)},
          {"insert-1M-into-64M", large(insert, 64 * Mi, Mi)},
          {"erase-1M-from-64M", large(erase, 64 * Mi, Mi)},
          {"scan-16M", large(scan, 16 * Mi, 64 * Ki)},
          {"find-1M-sorted", with(large(find, Mi, 16 * Mi), &Workload::sorted, true)},
          {"find-1M-batch-1", {.keys = Mi, .batch = 1}},
          {"find-1M-batch-1000", {.keys = Mi, .batch = 1000}},
          {"find-1M-batch-65535", {.keys = Mi, .batch = 65535}}};
}

std::vector<Named> sweep_preset() {
  std::vector<Named> cases;
  for (std::size_t keys = Ki; keys <= 16 * Mi; keys *= 4) {
    cases.push_back({"keys-" + short_size(keys),
                     {.keys = keys, .batch = 2 * Mi, .with_baseline = false, .with_std = false},
                     "find-by-keys"});
  }
  for (std::size_t batch = 1; batch <= 16 * Mi; batch *= 16) {
    cases.push_back({"queries-" + short_size(batch),
                     {.keys = Mi, .batch = batch, .with_baseline = false, .with_std = false},
                     "find-by-queries"});
  }
  return cases;
}

Case workload_case(const std::string& name, const Workload& workload) {
  require_sensible(workload);
  CaseInfo info{
      .name = name,
      .parameters = {{"keys", static_cast<std::int64_t>(workload.keys)},
                     {"bits", workload.bits},
                     {"distribution", distribution_names[static_cast<int>(workload.distribution)]}}};
  if (workload.operation != Operation::build)
    info.parameters["batch"] = static_cast<std::int64_t>(workload.batch);
  const bool wide = workload.bits == 64;
  if (!is_query(workload.operation)) {
    return wide ? update_case<std::uint64_t>(info, workload) : update_case<std::uint32_t>(info, workload);
  }
  info.parameters["hit_rate"] = workload.hit_rate;
  info.parameters["order"] = workload.sorted ? "sorted" : "random";
  return wide ? query_case<std::uint64_t>(info, workload) : query_case<std::uint32_t>(info, workload);
}

}  // namespace

Case users_case(Workload workload) {
  workload.with_baseline = workload.batch <= 64 * Mi;
  std::string name =
      operation_names[static_cast<int>(workload.operation)] + ("-" + short_size(workload.keys));
  if (workload.operation != Operation::build) name += "-by-" + short_size(workload.batch);
  return workload_case(name, workload);
}

std::vector<Case> preset_cases(const Settings& settings) {
  const std::array presets{tiny_preset, default_preset, full_preset, sweep_preset};
  std::vector<Case> cases;
  for (Named& named : presets[static_cast<int>(settings.preset)]()) {
    named.workload.seed = settings.seed;
    cases.push_back(workload_case(named.name, named.workload));
    cases.back().info.series = named.series;
  }
  return cases;
}

}  // namespace laurentia::btree
