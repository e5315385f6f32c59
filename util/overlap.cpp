#include "util/overlap.hpp"

#include <algorithm>
#include <numeric>
#include <set>

namespace laurentia {

Overlap analyse(const std::vector<Span>& spans) {
  struct Edge {
    double time_s;
    std::size_t activity;
    int step;
  };
  constexpr auto staging = static_cast<std::size_t>(Activity::staging);
  std::vector<Edge> edges;
  std::set<int> staging_threads;
  std::array<int, activity_names.size()> operations{};
  for (const Span& span : spans) {
    const auto activity = static_cast<std::size_t>(span.activity);
    edges.push_back({span.start_s, activity, 1});
    edges.push_back({span.end_s, activity, -1});
    ++operations[activity];
    if (activity == staging) staging_threads.insert(span.lane);
  }
  std::ranges::stable_sort(edges, {}, &Edge::time_s);

  // The link and the multiprocessors are busy if any stream uses them; staging, by the share of its threads.
  std::array<int, activity_names.size()> open{};
  std::array<double, activity_names.size()> busy_s{};
  double overlapped_s = 0;
  double now_s = edges.front().time_s;
  for (const Edge& edge : edges) {
    const double step_s = edge.time_s - now_s;
    int under_way = 0;
    for (std::size_t activity = 0; activity < staging; ++activity) {
      if (open[activity] == 0) continue;
      busy_s[activity] += step_s;
      ++under_way;
    }
    if (open[staging] > 0)
      busy_s[staging] += step_s * open[staging] / static_cast<double>(staging_threads.size());
    if (under_way >= 2) overlapped_s += step_s;
    open[edge.activity] += edge.step;
    now_s = edge.time_s;
  }

  // An operation this short is nearly all fixed cost, whatever it moves.
  constexpr double fixed_cost_s = 20e-6;
  constexpr std::array bounds{"copy in", "kernel", "copy out", "host staging"};
  const auto busiest = static_cast<std::size_t>(std::ranges::max_element(busy_s) - busy_s.begin());
  const bool launch_bound = busiest != staging && busy_s[busiest] <= fixed_cost_s * operations[busiest];
  const double whole_s = now_s - edges.front().time_s;
  return {whole_s > 0 ? overlapped_s / whole_s : 0, launch_bound ? "launch rate" : bounds[busiest]};
}

}  // namespace laurentia
