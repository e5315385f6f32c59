#include <cmath>

#include "polysearch/tool/json.hpp"
#include "polysearch/tool/wording.hpp"
#include "util/status.hpp"

namespace laurentia::polysearch {
namespace {

std::string text_of(const std::vector<Count>& counts, const std::optional<Risk>& risk) {
  std::string text;
  for (std::size_t i = 0; i < counts.size(); ++i)
    text += std::to_string(i + 1) + "\t" + counts[i].decimal() + "\n";
  if (!risk) return text;
  const std::string heaviest = std::to_string(counts.size());
  return text + "p_undetected\t" + probability_text(risk->undetected) + "\tcovers weights 1 to " + heaviest +
         "\np_heavier\t" + probability_text(risk->heavier) + "\tany error of more than " + heaviest +
         " bits: the most that is left out\n";
}

}  // namespace

int run_weights(const WeightsRequest& request) {
  Tool tool(request.tool);
  const Chosen chosen = resolve(request.choice);
  const Weights weights(chosen.polynomial, request.data_bits, request.max_weight);
  if (request.bit_error_rate) validate_bit_error_rate(*request.bit_error_rate);

  const double cpu_seconds = weights.cpu_seconds(weights.quickest_on_cpu());
  const double gpu_seconds = weights.gpu_seconds();
  // The GPU has only one of the methods, so even when it is asked for it must be within reach of the CPU.
  const bool gpu = tool.choose_backend(cpu_seconds, gpu_seconds) == Backend::gpu &&
                   gpu_seconds <= std::max(cpu_seconds, 10.0);
  if (!gpu && request.tool.backend == Backend::gpu)
    tell("the GPU's method does not suit these counts; using the CPU");
  if (const double seconds = gpu ? gpu_seconds : cpu_seconds; std::isfinite(seconds))
    confirm_duration(request, "counting these weights", seconds);
  const std::vector<Count> counts = gpu ? weights.on_gpu() : weights.on_cpu();
  tool.lap("count");

  std::optional<Risk> risk;
  if (request.bit_error_rate)
    risk = risk_of(counts, request.data_bits + width_of(chosen.polynomial), *request.bit_error_rate);
  print(request.json ? json::of_weights(chosen, request, counts, risk) : text_of(counts, risk));
  tool.report();
  return exit_ok;
}

}  // namespace laurentia::polysearch
