#include "polysearch/tool/engines.hpp"
#include "polysearch/tool/json.hpp"
#include "polysearch/tool/wording.hpp"
#include "util/progress.hpp"
#include "util/status.hpp"

namespace laurentia::polysearch {

int run_best(const BestRequest& request) {
  Tool tool(request.tool);
  validate_width(request.width);
  const int first_hd = request.hd.value_or(3);
  const int last_hd = request.hd.value_or(request.width + 1);
  double cost = cost_of_best(request.width, first_hd);
  for (int hd = first_hd + 1; hd <= last_hd; ++hd) cost += cost_of_best(request.width, hd);
  const std::uint64_t candidates = std::uint64_t{1} << (request.width - 1);
  const std::unique_ptr<Engine> engine = choose_engine(tool, cost, candidates);
  confirm_duration(request, "this table", cost / engine->speed());

  std::vector<Record> records;
  for (int hd = first_hd; hd <= last_hd; ++hd) {
    Progress progress("HD " + std::to_string(hd), "candidates", static_cast<double>(candidates));
    const Record& record = records.emplace_back(best(request.width, hd, *engine, [&](double share) {
      progress.update(share * static_cast<double>(candidates));
    }));
    progress.erase();
    if (request.json) continue;
    print(std::to_string(hd) + "\t" + std::to_string(record.data_bits) + "\t" +
          to_text(record.polynomial, request.notation) + "\n");
  }
  if (request.json) print(json::of_best(request, records));
  tool.lap("search");
  tool.report();
  return exit_ok;
}

}  // namespace laurentia::polysearch
