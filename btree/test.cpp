// The library against std::multimap, on both back ends.
#include <set>

#include "btree/test_mirror.hpp"
#include "util/random.hpp"

namespace laurentia::btree {
namespace {

enum class Spread { uniform, sorted, reversed, equal, few, clustered, extremes, powers };
constexpr int spreads = 8;

// A top of 64 bytes makes a few thousand keys a deep tree.
constexpr std::array<Tuning, 3> tunings{{{}, {64}, {200}}};

template <class Key>
std::vector<Key> draw(Spread spread, std::size_t count, Random& random) {
  using Limits = std::numeric_limits<Key>;
  const std::uint64_t base = random.next();
  const auto key_at = [&](std::uint64_t i) -> std::uint64_t {
    const std::uint64_t bits = random.next();
    switch (spread) {
      case Spread::uniform:
        return bits;
      case Spread::sorted:
        return 3 * i - count;
      case Spread::reversed:
        return base - i;
      case Spread::equal:
        return base;
      case Spread::few:
        return base * (bits % 7);
      case Spread::clustered:
        return base * (bits % 23) + (bits >> 32) % (4 << bits % 23);
      case Spread::extremes:
        return bits % 2 == 0 ? Limits::min() + (bits >> 62) : Limits::max() - (bits >> 62);
      case Spread::powers:
        return bits >> random.below(64);
    }
    return 0;
  };
  std::vector<Key> keys(count);
  for (std::size_t i = 0; i < count; ++i) keys[i] = static_cast<Key>(key_at(i));
  return keys;
}

// Keys at and beside those given, and the least and the greatest there are.
template <class Key>
std::vector<Key> near(const std::vector<Key>& keys, std::size_t count, Random& random) {
  std::vector<Key> probes{std::numeric_limits<Key>::min(), std::numeric_limits<Key>::max(), 0};
  while (probes.size() < count) {
    const std::uint64_t key = keys.empty() ? random.next() : keys[random.below(keys.size())];
    probes.push_back(static_cast<Key>(key + random.below(3) - 1));
  }
  return probes;
}

template <class KeyType, class ValueType, Backend where>
struct Kind {
  using Key = KeyType;
  using Value = ValueType;
  using Pair = Mirror<Key, Value, where>;
  static constexpr Backend backend = where;
};

template <class Kind>
class AnyTree : public ::testing::Test {
  void SetUp() override {
    if (Kind::backend == Backend::gpu) {
      REQUIRE_GPU();
    }
  }
};

struct KindName {
  template <class Kind>
  static std::string GetName(int) {
    using Key = typename Kind::Key;
    return std::string(Kind::backend == Backend::gpu ? "gpu_" : "cpu_") +
           (std::is_signed_v<Key> ? "i" : "u") + std::to_string(8 * sizeof(Key));
  }
};

template <Backend... where>
using KindsOn =
    ::testing::Types<Kind<std::uint32_t, std::uint32_t, where>..., Kind<std::int32_t, std::int64_t, where>...,
                     Kind<std::uint64_t, float, where>..., Kind<std::int64_t, std::uint64_t, where>...>;
using Kinds = KindsOn<Backend::cpu, Backend::gpu>;
TYPED_TEST_SUITE(AnyTree, Kinds, KindName);

TYPED_TEST(AnyTree, RandomUpdatesAndQueries) {
  using Key = typename TypeParam::Key;
  for (int seed = 0; seed < spreads * int{tunings.size()} && !this->HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    std::vector<Key> seen = draw<Key>(static_cast<Spread>(seed % spreads), random.below(6000), random);
    typename TypeParam::Pair mirror(seen, tunings[seed / spreads]);
    for (int step = 0; step < 6; ++step) {
      const std::size_t count = random.below(std::size_t{4} << random.below(11));
      const bool fresh = random.below(2) == 0;
      const auto batch = fresh ? draw<Key>(static_cast<Spread>(random.below(spreads)), count, random)
                               : near(seen, count, random);
      random.below(5) < 3 ? mirror.insert(batch) : mirror.erase(batch);
      if (random.below(4) == 0) mirror.tree().shrink_to_fit();
      seen.insert(seen.end(), batch.begin(), batch.end());
      if (step % 2 == 1) mirror.check(near(seen, 1500, random));
    }
  }
}

// The sizes at which the tree gains a level, or its top a key, and those beside them.
std::set<std::size_t> boundary_sizes(std::size_t key_bytes, const Tuning& tuning, std::size_t most) {
  std::set<std::size_t> sizes{0, 1, 2, 3};
  for (std::size_t size = 1; size < most; ++size) {
    const detail::Shape before = detail::shape_for(size, key_bytes, tuning);
    const detail::Shape after = detail::shape_for(size + 1, key_bytes, tuning);
    if (before.levels != after.levels || (before.top != after.top && after.top <= 3)) {
      sizes.insert({size - 1, size, size + 1});
    }
  }
  return sizes;
}

TYPED_TEST(AnyTree, SizesAroundEveryBoundary) {
  using Key = typename TypeParam::Key;
  Random random(1);
  for (const Tuning& tuning : {tunings[1], tunings[2]}) {
    for (const std::size_t size : boundary_sizes(sizeof(Key), tuning, 40'000)) {
      SCOPED_TRACE(size);
      auto keys = draw<Key>(size % 2 == 0 ? Spread::uniform : Spread::sorted, size, random);
      typename TypeParam::Pair mirror(keys, tuning);
      std::ranges::copy(near(keys, 100, random), std::back_inserter(keys));
      mirror.check(keys);
      if (this->HasFailure()) return;
    }
  }
}

// Large enough for every thread and for the kernels that serve large batches.
TYPED_TEST(AnyTree, LargeBatches) {
  using Key = typename TypeParam::Key;
  Random random(2);
  auto keys = draw<Key>(Spread::uniform, 100'000, random);
  std::ranges::copy(draw<Key>(Spread::clustered, 150'000, random), std::back_inserter(keys));
  typename TypeParam::Pair mirror(keys, {});
  mirror.erase(near(keys, 20'000, random));
  mirror.insert(near(keys, 70'000, random));
  mirror.insert(near(keys, 9000, random));
  mirror.erase(near(keys, 3000, random));
  mirror.check(near(keys, TypeParam::backend == Backend::gpu ? 700'001 : 50'001, random));
}

TYPED_TEST(AnyTree, EmptyTreesAndBatches) {
  typename TypeParam::Pair mirror({}, {});
  mirror.check({});
  mirror.erase({0, 5});
  mirror.check({0, 5, 1});
  mirror.insert({0, 0, 7});
  mirror.insert({});
  mirror.erase({});
  mirror.check({0, 5, 7});
  mirror.erase({7, 0, 7});
  mirror.check({0, 5, 7});
  mirror.insert({5});
  mirror.check({0, 5, 7});
}

}  // namespace
}  // namespace laurentia::btree
