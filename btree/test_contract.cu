// What the library promises beyond right answers: views, streams, memory and failures.
#include "btree/test_mirror.hpp"
#include "common/forall.cuh"
#include "util/random.hpp"

namespace laurentia::btree {
namespace {

static_assert(std::is_trivially_copyable_v<View<std::int64_t, double>>);

using Ints = std::vector<int>;

// Item i asks about the key i - 5.
template <class Where>
void ask_view(Where where, View<int, int> view, std::span<int> answers) {
  forall<1>(where, 0, answers.size() / 4, [=] __host__ __device__(int i) {
    const int key = i - 5;
    if (!view.find(key, answers[4 * i])) answers[4 * i] = -1;
    answers[4 * i + 1] = view.lower_bound(key);
    answers[4 * i + 2] = view.upper_bound(key);
    answers[4 * i + 3] = view.count(key, INT32_MAX);
  });
}

template <class Subject, class Where>
void check_remainders(Backend backend, Where where) {
  Ints keys(40'000);
  Ints values(keys.size());
  generate(keys, [](int i) { return i % 10; });
  generate(values, [](int i) { return i; });
  const Subject tree(Reachable(backend, keys).span(), Reachable(backend, values).span());

  Reachable<int> answers(backend, 4 * 20);
  ask_view(where, tree.view(), answers.span());
  Ints expected;
  for (int key = -5; key < 15; ++key) {
    const int below = 4000 * std::clamp(key, 0, 10);
    const bool present = key >= 0 && key < 10;
    expected.insert(expected.end(), {present ? key : -1, below, below + 4000 * present, 40'000 - below});
  }
  EXPECT_EQ(answers.items(), expected);
}

TEST(TreeView, RepeatedKeysOnTheHost) { check_remainders<HostTree<int, int>>(Backend::cpu, OnCpu{}); }

TEST(TreeView, RepeatedKeysInAKernel) {
  REQUIRE_GPU();
  check_remainders<DeviceTree<int, int>>(Backend::gpu, OnGpu{});
}

TEST(HostTree, RangeEndsNeedNotBePresent) {
  const Ints keys{7, 1, 6, 2, 5, 3};
  Ints found(3);
  Ints values(3);
  std::vector<std::uint64_t> offsets(2);
  HostTree<int, int>(keys, keys).scan(Ints{1}, Ints{4}, offsets, found, values);
  EXPECT_EQ(found, (Ints{1, 2, 3}));
  EXPECT_EQ(offsets[1], 3U);
}

TEST(HostTree, ARefusedUpdateChangesNothing) {
  const Ints keys{3, 1, 2};
  HostTree<int, int> tree(keys, keys);
  EXPECT_THROW(tree.insert(keys, Ints{1}), std::invalid_argument);
  const std::span<const int> too_many(keys.data(), most_entries - 1);
  EXPECT_THROW(tree.insert(too_many, too_many), std::invalid_argument);
  EXPECT_EQ(tree.view().count(1, 3), 3U);
  EXPECT_EQ(tree.size(), 3U);
}

template <class K, class V>
void check_index_share(const Tuning& tuning) {
  for (std::size_t entries = 4096; entries <= most_entries; entries += entries / 7) {
    const std::size_t bytes = detail::Layout<K, V>::bytes(detail::shape_for(entries, sizeof(K), tuning));
    ASSERT_LE(bytes, 1.2 * entries * (sizeof(K) + sizeof(V))) << entries;
  }
}

TEST(TreeLayout, TheIndexAddsAtMostAFifth) {
  for (const Tuning& tuning : {Tuning{128 << 10}, Tuning{48 << 10}}) {
#define CHECK(K, V) check_index_share<K, V>(tuning);
    LAURENTIA_BTREE_WIDTHS(CHECK)
#undef CHECK
  }
}

// The batch's scratch alone is more than the pool may hold, so the batch is never read.
TEST(DeviceTree, AnUpdateThatRunsOutOfMemoryChangesNothing) {
  REQUIRE_GPU();
  if (CUDART_VERSION < 12020) GTEST_SKIP() << "needs CUDA 12.2";
  const MemoryPool pool(64 << 20);
  Reachable keys(Backend::gpu, Ints{3, 1, 2});
  DeviceTree<int, int> tree(keys.span(), keys.span(), nullptr, {.pool = pool});
  const std::span<const int> huge(keys.span().data(), 1 << 30);
  EXPECT_TRUE(testing::contains(testing::message_from<ResourceError>([&] { tree.insert(huge, huge); }),
                                "GiB needed"));
  EXPECT_THROW(tree.erase(huge), ResourceError);

  Reachable<Rank> ranks(Backend::gpu, 3);
  tree.lower_bound(keys.span(), ranks.span());
  EXPECT_EQ(ranks.items(), (std::vector<Rank>{2, 0, 1}));
  EXPECT_EQ(tree.size(), 3U);
}

// Its leaves are many times the L2 cache, and so are loaded in another way.
TEST(DeviceTree, HugeTree) {
  REQUIRE_GPU();
  Ints numbers(1 << 25);
  generate(numbers, [](int i) { return 2 * static_cast<int>(i * 40'503U % (1 << 25)); });
  Reachable keys(Backend::gpu, numbers);
  const DeviceTree<int, int> tree(keys.span(), keys.span());

  numbers.resize(1'000'003);
  generate(numbers, [](int i) { return 67 * i; });
  Reachable<int> values(Backend::gpu, numbers.size());
  tree.find(Reachable(Backend::gpu, numbers).span(), values.span(), -1);
  EXPECT_EQ(compare_each(values.items(), [](int i) { return i % 2 == 0 ? 67 * i : -1; }), std::nullopt);
}

TEST(DeviceTree, UpdatesAndQueriesFollowTheStream) {
  REQUIRE_GPU();
  constexpr int count = 50'000;
  Ints numbers(count);
  generate(numbers, [](int i) { return count - 1 - i; });
  Reachable keys(Backend::gpu, numbers);
  Reachable<int> values(Backend::gpu, count);
  const std::span<const int> all = keys.span();

  const Stream stream;
  DeviceTree<int, int> tree(all.first(100), all.first(100), stream);
  for (int first = 100; first < count; first += 9980) {
    tree.insert(all.subspan(first, 9980), all.subspan(first, 9980), stream);
    tree.erase(all.subspan(first, 10), stream);
  }
  tree.find(all, values.span(), -1, stream);
  EXPECT_EQ(tree.size(stream), std::size_t{count - 50});
  const auto expected = [&](int i) { return i >= 100 && (i - 100) % 9980 < 10 ? -1 : numbers[i]; };
  EXPECT_EQ(compare_each(values.items(), expected), std::nullopt);
}

}  // namespace
}  // namespace laurentia::btree
