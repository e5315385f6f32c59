#include "polysearch/profile.hpp"

#include <algorithm>

#include "polysearch/cost.hpp"
#include "polysearch/deadline.hpp"
#include "polysearch/polynomial.hpp"

namespace laurentia::polysearch {
namespace {

// Takes each entry that is not exact as far as its share of the time allows, so that one length that is out
// of reach leaves some for those after it. True if one stopped for want of time.
bool extend(std::vector<Limit>& limits, Koopman polynomial, Effort effort, const detail::Deadline& deadline,
            ErrorFinder& finder) {
  constexpr int most_shares = 6;
  const int width = width_of(polynomial);
  const bool parity = has_parity(polynomial);
  const auto repeats = [&](const Limit& limit) {
    return parity && limit.hd % 2 == 0 && &limit != limits.data();
  };
  auto open =
      std::ranges::count_if(limits, [&](const Limit& limit) { return !limit.exact() && !repeats(limit); });
  bool cut_short = false;

  // An error that ends one HD ends all higher ones too, so each search stops at the last error found.
  const std::uint64_t period = period_of(polynomial);
  const Limit pairs{3, period - width, {0, period}};
  const Limit* ceiling = &pairs;
  for (Limit& limit : limits) {
    if (repeats(limit)) {
      limit = {limit.hd, (&limit)[-1].data_bits, (&limit)[-1].error};
    } else if (!limit.exact()) {
      const double before = deadline.left();
      effort.seconds = before / std::min<int>(open--, most_shares);
      const std::uint64_t most = ceiling->data_bits + width;
      Finding found{most, {}};
      if (limit.hd > (parity ? 4 : 3))
        found = finder.shortest(polynomial, limit.hd - 1, most, effort, limit.data_bits + width);
      limit.data_bits = found.clean - width;
      if (found.clean == most) found.error = ceiling->error;
      limit.error = std::move(found.error);
      cut_short |= !limit.exact() && before - deadline.left() >= effort.seconds;
    }
    if (limit.exact()) ceiling = &limit;
  }

  // A length that holds for one HD holds for all lower ones.
  for (std::size_t i = limits.size(); i-- > 1;)
    limits[i - 1].data_bits = std::max(limits[i - 1].data_bits, limits[i].data_bits);
  return cut_short;
}

}  // namespace

std::vector<Limit> profile(Koopman polynomial, const Effort& effort, int first_hd, int last_hd) {
  validate_width(width_of(polynomial));
  std::vector<Limit> limits;
  limits.reserve(terms_of(polynomial));
  for (int hd = std::max(first_hd, 3); hd <= std::min(last_hd, terms_of(polynomial)); ++hd)
    limits.push_back({hd});
  const detail::Deadline deadline(effort.seconds);
  ErrorFinder finder;
  // The time that quick entries leave over goes to the slow ones.
  while (extend(limits, polynomial, effort, deadline, finder) && deadline.left() > effort.seconds / 4) {
  }
  return limits;
}

double cost_of_profile(Koopman polynomial, int first_hd, int last_hd) {
  const int width = width_of(polynomial);
  const bool parity = has_parity(polynomial);
  std::uint64_t length = period_of(polynomial);
  double cost = 0;
  for (int weight = parity ? 4 : 3; weight < std::min(last_hd, terms_of(polynomial));
       weight += parity ? 2 : 1) {
    length = longest_where(width + 1, length, [&](std::uint64_t bits) {
      return expected_errors(width, bits, weight, parity) < 1;
    });
    if (weight + (parity ? 2 : 1) >= first_hd)
      cost += std::min(striding_cost(length, weight), enumeration_cost(width, length));
  }
  return cost;
}

Distance distance_at(Koopman polynomial, std::uint64_t data_bits, const Effort& effort) {
  validate({width_of(polynomial), data_bits, 1});
  const detail::Deadline deadline(effort.seconds);
  const std::uint64_t length = data_bits + width_of(polynomial);
  ErrorFinder finder;
  for (int weight = 2;; weight += has_parity(polynomial) ? 2 : 1) {
    Effort share = effort;
    share.seconds = deadline.left();
    Finding found = finder.shortest(polynomial, weight, length, share);
    if (found.clean < length) return {weight, std::move(found.error)};
  }
}

}  // namespace laurentia::polysearch
