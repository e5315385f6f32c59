#include "polysearch/profile.hpp"

#include <algorithm>
#include <chrono>

#include "polysearch/polynomial.hpp"

namespace laurentia::polysearch {
namespace {

// Shares the time out, so that one length that is out of reach leaves some for those after it.
class Allowance {
 public:
  explicit Allowance(const Effort& effort) : total_(effort) {}

  Effort next(int entries_left) const {
    constexpr int most_shares = 6;
    const double spent = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    Effort share = total_;
    share.seconds = (total_.seconds - spent) / std::min(entries_left, most_shares);
    return share;
  }

 private:
  Effort total_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace

std::vector<Limit> profile(Koopman polynomial, const Effort& effort, int first_hd, int last_hd) {
  const int width = width_of(polynomial);
  validate_width(width);
  const Allowance allowance(effort);
  const int step = has_parity(polynomial) ? 2 : 1;
  first_hd = std::max(first_hd, 3);
  last_hd = std::min(last_hd, terms_of(polynomial));

  // An error that ends one HD ends all higher ones too, so each search stops at the last error found.
  const std::uint64_t period = period_of(polynomial);
  Finding shortest{period, {0, period}};
  ErrorFinder finder;
  std::vector<Limit> limits;
  for (int hd = first_hd; hd <= last_hd; ++hd) {
    if (step == 2 && hd % 2 == 0 && hd > first_hd) {
      limits.push_back({hd, limits.back().data_bits, limits.back().error});
      continue;
    }
    Finding found{period, {}};
    if (hd - step > 2)
      found = finder.shortest(polynomial, hd - 1, shortest.clean, allowance.next((last_hd - hd) / step + 1));
    const bool exact = !found.error.empty() || found.clean == shortest.clean;
    if (!found.error.empty()) shortest = std::move(found);
    limits.push_back(exact ? Limit{hd, shortest.clean - width, shortest.error}
                           : Limit{hd, found.clean - width, {}});
  }

  // A length that holds for one HD holds for all lower ones.
  for (std::size_t i = limits.size(); i-- > 1;)
    limits[i - 1].data_bits = std::max(limits[i - 1].data_bits, limits[i].data_bits);
  return limits;
}

Distance distance_at(Koopman polynomial, std::uint64_t data_bits, const Effort& effort) {
  validate({width_of(polynomial), data_bits, 1});
  const Allowance allowance(effort);
  const std::uint64_t length = data_bits + width_of(polynomial);
  ErrorFinder finder;
  for (int weight = 2;; weight += has_parity(polynomial) ? 2 : 1) {
    Finding found = finder.shortest(polynomial, weight, length, allowance.next(1));
    if (found.clean < length) return {weight, std::move(found.error)};
  }
}

}  // namespace laurentia::polysearch
