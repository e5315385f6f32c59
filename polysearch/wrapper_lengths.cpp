// The cases whose answers are lengths: the best of a width, and profiles.
#include <algorithm>

#include "polysearch/best.hpp"
#include "polysearch/polynomial.hpp"
#include "polysearch/profile.hpp"
#include "polysearch/reference.hpp"
#include "polysearch/wrapper.hpp"
#include "util/random.hpp"
#include "util/verify.hpp"

namespace laurentia::polysearch {
namespace {

using published::Lengths;

Mismatch wrong_length(Koopman polynomial, int hd, std::uint64_t data_bits, const std::string& why) {
  return to_text(polynomial) + " at HD " + std::to_string(hd) + ", " + std::to_string(data_bits) +
         " data bits: " + why;
}

// Whether the limit's error shows that its length cannot be longer.
Mismatch check_error(Koopman polynomial, const Limit& limit) {
  const bool shows = limit.exact() && std::cmp_less(limit.error.size(), limit.hd) &&
                     limit.error.back() == limit.data_bits + width_of(polynomial) &&
                     reference::is_undetected(polynomial, limit.error);
  return shows ? std::nullopt : wrong_length(polynomial, limit.hd, limit.data_bits, "its error is not one");
}

struct Table : Problem {
  Table(int of_width, Lengths lengths) : width(of_width), known(std::move(lengths)) {}

  void poison() override { records.assign(width - 1, {}); }

  Mismatch check() const override {
    const bool exact = known.size() == records.size();
    for (std::size_t i = 0; i < records.size(); ++i) {
      const auto& [hd, data_bits, polynomial] = records[i];
      const std::uint64_t least = i < known.size() ? known[i] : 1;
      if (std::cmp_not_equal(hd, i + 3) || width_of(polynomial) != width || data_bits < least ||
          (exact && data_bits > least)) {
        return wrong_length(polynomial, hd, data_bits, "the published length is " + std::to_string(least));
      }
      const std::vector<Limit> limits = profile(polynomial, {}, hd, hd);
      if (limits.empty() || limits[0].data_bits != data_bits)
        return wrong_length(polynomial, hd, data_bits, "its profile differs");
    }
    return std::nullopt;
  }

  int width;
  Lengths known;
  std::vector<Record> records;
};

template <Backend backend>
void best_of_width(Table& table, Run& run) {
  run.enter(Stage::alloc);
  const std::unique_ptr<Engine> engine = engine_for(backend, std::uint64_t{1} << (table.width - 1), run);

  run.enter(Stage::kernel);
  for (int hd = 3; hd <= table.width + 1; ++hd) table.records[hd - 3] = best(table.width, hd, *engine);

  run.enter(Stage::free);  // the destructors run inside this stage
}

// The longest length at each HD must be the published one, and a sample must agree with the reference.
struct Profiles : Problem {
  Profiles(std::vector<Koopman> each, Lengths lengths, std::size_t sample, std::uint64_t seed)
      : polynomials(std::move(each)), longest(std::move(lengths)) {
    for (Random random(seed); expected.size() < sample;) {
      auto& [index, limits] = expected.emplace_back(random.below(polynomials.size()), Lengths{});
      for (int hd = 3; hd <= terms_of(polynomials[index]); ++hd) {
        limits.push_back(
            reference::longest(polynomials[index], hd, limits.empty() ? longest[0] : limits.back()));
      }
    }
  }

  void poison() override { profiles.assign(polynomials.size(), {}); }

  Mismatch check() const override {
    Lengths most;
    for (std::size_t i = 0; i < profiles.size(); ++i) {
      if (std::cmp_not_equal(profiles[i].size() + 2, terms_of(polynomials[i])))
        return to_text(polynomials[i]) + " lacks entries";
      most.resize(std::max(most.size(), profiles[i].size()));
      for (std::size_t j = 0; j < profiles[i].size(); ++j)
        most[j] = std::max(most[j], profiles[i][j].data_bits);
      // Dividing every error of a survey would take far longer than the survey.
      for (const Limit& limit : std::span(profiles[i]).first(i % 64 == 0 ? profiles[i].size() : 0)) {
        if (Mismatch wrong = check_error(polynomials[i], limit)) return wrong;
      }
    }
    for (const auto& [index, lengths] : expected) {
      for (const Limit& limit : profiles[index]) {
        if (limit.data_bits != lengths[limit.hd - 3])
          return wrong_length(polynomials[index], limit.hd, limit.data_bits, "the reference differs");
      }
    }
    return compare(most, longest);
  }

  std::vector<Koopman> polynomials;
  Lengths longest;
  std::vector<std::pair<std::size_t, Lengths>> expected;
  std::vector<std::vector<Limit>> profiles;
};

const std::vector<Variant<Profiles>> on_one_thread{
    {"cpu", Role::tuned, Backend::cpu, [](Profiles& problem, Run& run) {
       run.enter(Stage::kernel);
       std::ranges::transform(problem.polynomials, problem.profiles.begin(),
                              [](Koopman each) { return profile(each); });
     }}};

CaseInfo profiles_info(const std::string& name, int width, std::uint64_t count,
                       const std::string& checked_against) {
  return {.name = name,
          .items = count,
          .unit = "profiles",
          .parameters = {{"width", width}},
          .host_bytes = 64 << 20,
          .checked_against = checked_against,
          .threads = 1};
}

}  // namespace

Case best_case(int width, const Lengths& lengths, bool with_cpu) {
  std::vector<Variant<Table>> variants{{"gpu", Role::tuned, Backend::gpu, best_of_width<Backend::gpu>}};
  if (with_cpu) variants.push_back({"cpu", Role::tuned, Backend::cpu, best_of_width<Backend::cpu>});
  return make_case({.name = "best-w" + std::to_string(width),
                    .items = pairs_of_width(width),
                    .unit = "polynomials",
                    .parameters = {{"width", width}},
                    .host_bytes = 256 << 20,
                    .device_bytes = device_bytes_for(std::uint64_t{1} << (width - 1)),
                    .checked_against = "Koopman's table, cpu profiles"},
                   variants, width, lengths);
}

Case profile_case(const std::string& name, Koopman polynomial, const Lengths& lengths) {
  return make_case(profiles_info(name, width_of(polynomial), 1, "Koopman's profile"), on_one_thread,
                   std::vector{polynomial}, lengths, std::size_t{0}, std::uint64_t{0});
}

Case survey_case(int width, const Lengths& best_lengths, std::uint64_t seed) {
  constexpr std::size_t sample = 256;
  std::vector<Koopman> polynomials;
  for (Koopman each = Koopman{1} << (width - 1); width_of(each) == width; ++each) {
    if (reference::is_smaller_of_pair(each)) polynomials.push_back(each);
  }
  return make_case(profiles_info("survey-w" + std::to_string(width), width, polynomials.size(),
                                 "Koopman's table, reference on a sample"),
                   on_one_thread, polynomials, best_lengths, sample, seed);
}

}  // namespace laurentia::polysearch
