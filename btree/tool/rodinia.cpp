// Rodinia's interface: runs a file of commands on a file of keys.
#include <format>

#include "btree/cpu_sort.hpp"
#include "btree/tool/commands.hpp"
#include "btree/tool/drawing.hpp"
#include "btree/tool/key_set.hpp"
#include "btree/tool/rows.hpp"
#include "btree/tool/subcommands.hpp"
#include "btree/tool/table_file.hpp"
#include "util/table.hpp"

namespace laurentia::btree {
namespace {

// Rodinia draws its keys from glibc's rand(), unseeded. This is the same sequence under any C library:
// each number is the sum of those 3 and 31 places before it.
class RodiniaKeys {
 public:
  explicit RodiniaKeys(std::size_t count) : count_(static_cast<float>(count)) {
    std::uint64_t seed = 1;
    for (std::uint32_t& word : state_) word = std::exchange(seed, seed * 16807 % INT32_MAX);
    for (int discarded = 0; discarded < 310; ++discarded) draw();
  }

  std::int64_t next() { return static_cast<std::int64_t>(static_cast<float>(draw()) / 0x1p31F * count_); }

 private:
  std::uint32_t draw() {
    const std::size_t behind = at_;
    at_ = (at_ + 1) % state_.size();
    return (state_[(behind + 3) % state_.size()] += state_[behind]) >> 1;
  }

  std::array<std::uint32_t, 31> state_{};
  std::size_t at_ = 0;
  float count_;
};

template <class Key>
std::vector<Key> distinct_keys(const Table& table) {
  using K = detail::Bits<Key>;
  const auto given = table.column<Key>(0);
  std::vector<Key> keys(given.begin(), given.end());
  if (!std::ranges::is_sorted(keys)) {
    const auto* bits = reinterpret_cast<const K*>(given.data());
    const auto sorted =
        detail::sort_on_cpu<K, K>({bits, bits, detail::as_rank(keys.size()), detail::flip_of<Key>}, 0);
    std::ranges::transform(sorted, keys.begin(), [](auto entry) { return entry.key ^ detail::flip_of<Key>; });
  }
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  return keys;
}

template <class Key>
class Interpreter {
 public:
  Interpreter(Backend backend, const Table& table, Output& results, bool results_on_screen)
      : backend_(backend), listed_(table.size()), draws_(listed_), results_(results) {
    if (!results_on_screen) own_screen_.emplace("-");
    Run run(setup_for(backend_));
    keys_.emplace(backend_, distinct_keys<Key>(table), run);
    repeats_ = listed_ - keys_->sorted().size();
    show_stages(std::format("build: {} keys", keys_->sorted().size()), run);
    results_.write("******starting******\n");
  }

  void execute(const Command& command) {
    const auto key = static_cast<Key>(command.operands[0]);
    switch (command.letter) {
      case 'k':
        return find_many(command.operands[0]);
      case 'j':
        return locate_many(command.operands[0], command.operands[1]);
      case 'i':
        return change(key, true);
      case 'd':
        return change(key, false);
      case 'f':
        return find(key);
      case 'p':
        drawing().path(key);
        return find(key);
      case 'r':
        return count(key, static_cast<Key>(command.operands[1]));
      case 'l':
        return drawing().leaves();
      case 't':
        return drawing().tree();
      case 'v':
        detail_ = !detail_;
        return;
      default:
        return keys_->clear();
    }
  }

  void finish() {
    if (own_screen_) own_screen_->commit();
    results_.commit();
    if (repeats_ > 0) tell(std::format("ignored {} repeated key{}", repeats_, repeats_ == 1 ? "" : "s"));
  }

 private:
  Output& screen() { return own_screen_ ? *own_screen_ : results_; }

  Drawing<Key> drawing() {
    keys_->catch_up();
    return {keys_->sorted(), keys_->shape(), detail_, screen()};
  }

  void show_stages(const std::string& title, Run& run) {
    const std::string text =
        title + "\n" + stage_table({{backend_ == Backend::gpu ? "gpu" : "cpu", run.finish()}}) + "\n";
    if (!own_screen_) return static_cast<void>(std::fputs(text.c_str(), stderr));
    own_screen_->write(text);
    own_screen_->flush();
  }

  void change(Key key, bool present) {
    const bool changed = keys_->set(key, present);
    repeats_ += present && !changed;
    if (!detail_) return;
    const char* outcome =
        present ? (changed ? "inserted" : "already present") : (changed ? "deleted" : "not found");
    screen().write(std::format("key {}: {}\n", key, outcome));
  }

  void find(Key key) {
    screen().write(keys_->contains(key) ? std::format("key {0}: value {0}\n", key)
                                        : std::format("key {}: not found\n", key));
  }

  void count(Key low, Key high) {
    screen().write(std::format("range {} to {}: count {}\n", low, high, keys_->count(low, high)));
  }

  void find_many(std::size_t count) {
    keys_->catch_up();
    HostBuffer<Key> queries(count);
    HostBuffer<Key> values(count);
    Run run(setup_for(backend_));
    for (Key& query : queries) query = static_cast<Key>(draws_.next());
    keys_->find(queries, values, run);
    show_stages(std::format("k: {} lookups, checked", count), run);

    results_.write(std::format("\n ******command: k count={} \n", count));
    print_rows(results_, count,
               [&](RowWriter& row, std::size_t i) { row << i << "    " << values[i] << "\n"; });
    results_.write(" \n");
  }

  void locate_many(std::size_t count, std::int64_t size) {
    keys_->catch_up();
    HostBuffer<Key> lows(count);
    HostBuffer<Key> highs(count);
    HostBuffer<Rank> firsts(count);
    HostBuffer<Rank> counts(count);
    Run run(setup_for(backend_));
    const auto limit = static_cast<std::int64_t>(listed_);
    for (std::size_t i = 0; i < count; ++i) {
      const std::int64_t start = draws_.next();
      lows[i] = static_cast<Key>(std::min(start, limit - size));
      highs[i] = static_cast<Key>(std::min(start + size, limit - 1));
    }
    keys_->locate(lows, highs, firsts, counts, run);
    show_stages(std::format("j: {} ranges of size {}, checked", count, size), run);

    results_.write(std::format("\n******command: j count={}, rSize={} \n", count, size));
    print_rows(results_, count, [&](RowWriter& row, std::size_t i) {
      row << i << "    " << firsts[i] << "    " << counts[i] << "\n";
    });
    results_.write(" \n");
  }

  Backend backend_;
  std::size_t listed_;  // in the file; lookups are drawn below it, whatever is inserted or deleted
  RodiniaKeys draws_;
  Output& results_;
  std::optional<Output> own_screen_;
  std::optional<KeySet<Key>> keys_;
  std::size_t repeats_ = 0;
  bool detail_ = false;
};

template <class Key>
void interpret(Tool& tool, Table table, const std::vector<Command>& commands, Output& results,
               bool on_screen) {
  std::size_t searches = 0;
  for (const Command& command : commands) {
    if (command.letter == 'k' || command.letter == 'j')
      searches += command.operands[0] * (1 + (command.letter == 'j'));
  }
  Interpreter<Key> interpreter(choose_backend(tool, table.size(), searches), table, results, on_screen);
  table = {};
  tool.lap("build");
  for (const Command& command : commands) interpreter.execute(command);
  tool.lap("commands");
  interpreter.finish();
  tool.lap("save");
}

}  // namespace

int run_commands(const Request& request) {
  Tool tool(request.options);
  const std::string path = request.checked_output("output.txt");
  Output results(path);
  TextReader text(request.questions);
  const std::vector<Command> commands = parse_commands(text);
  Table table = Table::read(request.keys, Content::rodinia);
  tool.lap("read");

  const bool narrow =
      table.fits_32_bits() && table.size() < 1 << 30 &&
      std::ranges::all_of(
          commands,
          [](const Command& command) { return std::ranges::all_of(command.operands, fits_32_bits); });
  try {
    (narrow ? interpret<std::int32_t> : interpret<std::int64_t>)(tool, std::move(table), commands, results,
                                                                 path == "-");
  } catch (const WrongAnswer& wrong) {
    tell(std::string("wrong answer ") + wrong.what());
    return exit_wrong;
  }
  tool.report();
  return exit_ok;
}

}  // namespace laurentia::btree
