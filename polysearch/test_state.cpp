// Checkpoints and shard files.
#include <numeric>

#include "polysearch/test_support.hpp"
#include "polysearch/tool/checkpoint.hpp"
#include "util/status.hpp"

namespace laurentia::polysearch {
namespace {

using List = std::vector<Koopman>;

List replayed(const Checkpoint& checkpoint) {
  List all;
  checkpoint.replay([&](auto some) { all.insert(all.end(), some.begin(), some.end()); });
  return all;
}

TEST(State, EveryChangedByteAndEveryCutIsNoticed) {
  const testing::Scratch scratch;
  StateWriter writer(scratch.path("sound"), {.goal = {16, 100, 5}, .shard = {1, 4}});
  writer.add(List{0x8810, 0x9eb2, 0xc86c});
  writer.commit({{20'000, 3}, false});
  const std::string sound = scratch.read("sound");
  for (const std::size_t piece : {128, 150, 4096})
    EXPECT_EQ(StateReader(scratch.path("sound"), piece).finish().position, (Position{20'000, 3}));
  for (std::size_t i = 0; i + 1 < sound.size(); ++i) {
    std::string changed = sound;
    changed[i] ^= 1;
    EXPECT_THROW(StateReader(scratch.write("bad", changed)).finish(), InputError) << changed;
    EXPECT_THROW(StateReader(scratch.write("bad", sound.substr(0, i))).finish(), InputError) << i;
  }
}

TEST(State, ACheckpointHoldsOnlyWholeBatches) {
  const testing::Scratch scratch;
  const Identity identity{.goal = {32, 100, 3}};
  List many(5'000'000);
  std::iota(many.begin(), many.end(), 0x80000001);
  const std::span<const Koopman> all = many;
  {
    Checkpoint checkpoint(scratch.path("state"), identity);
    checkpoint.add(all.first(10));
    checkpoint.reached({{11, 10}, false});
    checkpoint.add(all.subspan(10));
  }
  Checkpoint resumed(scratch.path("state"), identity);
  EXPECT_EQ(resumed.start(), (Position{11, 10}));
  EXPECT_EQ(replayed(resumed), List(many.begin(), many.begin() + 10));
  resumed.add(all.subspan(10, 5));
  resumed.add(all.subspan(15));
  resumed.reached({{1U << 31, many.size()}, true});
  EXPECT_TRUE(replayed(resumed) == many);
}

}  // namespace
}  // namespace laurentia::polysearch
