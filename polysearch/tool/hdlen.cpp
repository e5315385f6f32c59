// The interface of Philip Koopman's hdlen.
#include <algorithm>
#include <charconv>

#include "common/host.hpp"
#include "polysearch/tool/engines.hpp"
#include "polysearch/tool/json.hpp"
#include "polysearch/tool/lists.hpp"
#include "polysearch/tool/wording.hpp"
#include "util/progress.hpp"
#include "util/status.hpp"

namespace laurentia::polysearch {
namespace {

struct Job {
  std::vector<Koopman> polynomials;
  int first_hd = 3;
  int last_hd = most_width + 1;
};

int parse_hd(const std::string& text) {
  int hd = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), hd);
  if (error != std::errc{} || stop != text.data() + text.size() || hd < 0) {
    throw InputError(in_quotes(text) + " is not a Hamming distance; hdlen takes [0xPOLY] [START_HD STOP_HD]");
  }
  return hd;
}

Job job_of(const std::vector<std::string>& arguments) {
  Job job;
  if (arguments.size() >= 2) {
    job.first_hd = std::max(parse_hd(arguments.end()[-2]), job.first_hd);
    // To hdlen, a stop below the start means no stop.
    if (const int stop = parse_hd(arguments.back()); stop >= job.first_hd) job.last_hd = stop;
  }
  if (arguments.size() % 2 == 0) {
    TextReader text("-");
    job.polynomials = read_hdlen_list(text);
    return job;
  }
  try {
    job.polynomials.push_back(parse_polynomial(arguments[0], Notation::koopman));
  } catch (const std::invalid_argument& error) {
    throw InputError(in_quotes(arguments[0]) + ": " + error.what());
  }
  return job;
}

// What was not asked for, or is only a lower bound, is "?".
std::string text_of(Koopman polynomial, const std::vector<Limit>& limits, bool with_errors) {
  const std::string name = to_text(polynomial);
  std::string remarks;
  std::string summary = name + " {";
  auto limit = limits.begin();
  for (int hd = 3; hd <= terms_of(polynomial); ++hd) {
    if (hd > 3) summary += ',';
    if (limit == limits.end() || limit->hd != hd) {
      summary += '?';
      continue;
    }
    const std::string length = std::to_string(limit->data_bits);
    summary += limit->exact() ? length : "?";
    if (with_errors || !limit->exact()) {
      remarks.append("# ").append(name).append("  HD=").append(std::to_string(hd));
      remarks += limit->exact() ? "  len=" + length + "  then misses " + error_text(limit->error) + "\n"
                                : "  len>=" + length + "  lower bound: beyond the time or memory allowed\n";
    }
    ++limit;
  }
  return remarks + summary + "}\n";
}

}  // namespace

int run_hdlen(const HdlenRequest& request) {
  Tool tool(request.tool);
  const Job job = job_of(request.arguments);
  const std::vector<Koopman>& all = job.polynomials;
  tool.lap("read");

  // Quick profiles take a thread each. A slow one is worth all the threads, or the GPU.
  constexpr double slow_cost = 2e9;
  const auto cost_of = [&](Koopman each) { return cost_of_profile(each, job.first_hd, job.last_hd); };
  const auto answer = [&](Koopman each, const Effort& effort) {
    const std::vector<Limit> limits = profile(each, effort, job.first_hd, job.last_hd);
    return request.json ? json::of_profile({each, nullptr}, limits) : text_of(each, limits, all.size() == 1);
  };
  Output output("-");
  Progress progress("hdlen", "polynomials", static_cast<double>(all.size()));
  const Effort usual = choose_effort(tool, 0, request.seconds);
  std::vector<std::string> texts;
  for (std::size_t done = 0; done < all.size(); done += texts.size()) {
    std::size_t size = 0;
    double cost = 0;
    for (; done + size < all.size() && size < 1 << 14 && cost < slow_cost * usual.threads / 4; ++size) {
      // Working out a narrow polynomial's cost would take as long as its profile.
      const double each = width_of(all[done + size]) <= 20 ? 0 : cost_of(all[done + size]);
      if (each > slow_cost) break;
      cost += each;
    }
    texts.resize(std::max<std::size_t>(size, 1));
    if (size <= 1) {
      texts[0] = answer(all[done], choose_effort(tool, cost_of(all[done]), request.seconds));
    } else {
      FirstError error;
#pragma omp parallel for schedule(dynamic, 1 + size / 1024)
      for (std::size_t i = 0; i < size; ++i) {
        error.guard([&] { texts[i] = answer(all[done + i], {usual.seconds, usual.bytes / usual.threads}); });
      }
      error.rethrow();
    }
    progress.erase();
    for (const std::string& text : texts) output.write(text);
    output.flush();
    progress.update(static_cast<double>(done + texts.size()));
  }
  progress.erase();
  output.commit();
  tool.lap("profile");
  tool.report();
  return exit_ok;
}

}  // namespace laurentia::polysearch
