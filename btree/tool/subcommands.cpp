// find, count and scan on users' files, and generate.
#include "btree/tool/subcommands.hpp"

#include "btree/tool/either_tree.hpp"
#include "btree/tool/rows.hpp"
#include "btree/tool/table_file.hpp"
#include "util/input.hpp"
#include "util/status.hpp"

namespace laurentia::btree {
namespace {

Table read_entries(const Request& request) {
  const Content given = request.format == "list" ? Content::list : Content::counted;
  Table entries = Table::read(request.keys, request.format.empty() ? Content::entries : given);
  // Both are allowed, but are also what a failed export leaves.
  if (entries.size() == 0) tell(request.keys + " holds no keys");
  if (const std::size_t lone = entries.size() - entries.pairs(); lone > 0 && entries.pairs() > 0) {
    tell(request.keys + " gives no value for " + std::to_string(lone) +
         " of its keys, so each is its own value");
  }
  return entries;
}

// What a subcommand does once its files are read: build, answer, print.
template <class Key>
class Job {
 public:
  Job(Tool& tool, Output& output, Table& entries, std::size_t searches)
      : tool_(tool),
        output_(output),
        backend_(choose_backend(tool, entries.size(), searches)),
        run_(setup_for(backend_)),
        tree_(build(entries)) {
    tool_.lap("build");
  }

  void find(const Table& queries) {
    const auto keys = queries.column<Key>(0);
    HostBuffer<Key> values(keys.size());
    HostBuffer<bool> found(keys.size());
    tree_.apply(
        run_, [](auto& tree, auto... arrays) { tree.find(arrays...); }, reading(keys), filling(values),
        filling(found));
    print(keys.size(), [&](RowWriter& row, std::size_t i) {
      row << keys[i] << "\t";
      (found[i] ? row << values[i] : row << "-") << "\n";
    });
  }

  void count(const Table& ranges) {
    const auto lows = ranges.column<Key>(0);
    const auto highs = ranges.column<Key>(1);
    HostBuffer<Rank> counts(lows.size());
    tree_.apply(
        run_, [](auto& tree, auto... arrays) { tree.count(arrays...); }, reading(lows), reading(highs),
        filling(counts));
    print(lows.size(), [&](RowWriter& row, std::size_t i) {
      row << lows[i] << "\t" << highs[i] << "\t" << counts[i] << "\n";
    });
  }

  void scan_all() {
    const std::array low{std::numeric_limits<Key>::min()};
    const std::array high{std::numeric_limits<Key>::max()};
    std::array<std::uint64_t, 2> offsets{};
    HostBuffer<Key> keys(size_);
    HostBuffer<Key> values(size_);
    tree_.apply(
        run_, [](auto& tree, auto... arrays) { tree.scan(arrays...); }, reading(low), reading(high),
        filling(offsets), filling(keys), filling(values));
    print(size_, [&](RowWriter& row, std::size_t i) { row << keys[i] << "\t" << values[i] << "\n"; });
  }

 private:
  // The table's memory is given back before the sort takes its own.
  EitherTree<Key> build(Table& entries) {
    const auto keys = entries.column<Key>(0);
    const auto values = entries.column<Key>(1);
    entries = {};
    size_ = keys.size();
    return {backend_, keys, values, run_};
  }

  template <class Write>
  void print(std::size_t rows, Write write) {
    tool_.lap("search");
    print_rows(output_, rows, write);
    output_.commit();
    tool_.lap("print");
    tool_.report();
  }

  Tool& tool_;
  Output& output_;
  Backend backend_;
  Run run_;
  std::size_t size_ = 0;
  EitherTree<Key> tree_;
};

// Calls work(job) with keys of 32 bits if every number fits them.
template <class Work>
int serve(Tool& tool, Output& output, Table& entries, const Table& questions, int searches_each, Work work) {
  tool.lap("read");
  const std::size_t searches = questions.size() * searches_each;
  entries.fits_32_bits() && questions.fits_32_bits()
      ? work(Job<std::int32_t>(tool, output, entries, searches))
      : work(Job<std::int64_t>(tool, output, entries, searches));
  return exit_ok;
}

template <class Work>
int answer_file(const Request& request, Content content, Work work) {
  Tool tool(request.options);
  Output output(request.checked_output("-"));
  Table entries = read_entries(request);
  const Table questions = Table::read(request.questions, content);
  return serve(tool, output, entries, questions, content == Content::ranges ? 2 : 1,
               [&](auto&& job) { work(job, questions); });
}

}  // namespace

std::string Request::checked_output(const std::string& otherwise) const {
  require_separate_streams({keys, questions});
  const std::string& path = output.empty() ? otherwise : output;
  require_distinct(path, {keys, questions});
  return path;
}

int find_keys(const Request& request) {
  return answer_file(request, Content::queries, [](auto& job, const Table& queries) { job.find(queries); });
}

int count_ranges(const Request& request) {
  return answer_file(request, Content::ranges, [](auto& job, const Table& ranges) { job.count(ranges); });
}

// Entries outside the one range could never be asked for, so they are not indexed.
int scan_range(const Request& request) {
  const std::int64_t low = parse_key("LO", request.low);
  const std::int64_t high = parse_key("HI", request.high);
  Tool tool(request.options);
  Output output(request.checked_output("-"));
  Table entries = read_entries(request);
  entries.keep(low, high);
  return serve(tool, output, entries, {}, 0, [](auto&& job) { job.scan_all(); });
}

int generate_keys(const Request& request) {
  const Rank count = detail::as_rank(request.count);
  Output output(request.checked_output("-"));
  print_rows(output, std::size_t{count} + 1,
             [&](RowWriter& row, std::size_t i) { row << (i == 0 ? count : i - 1) << "\n"; });
  output.commit();
  return exit_ok;
}

}  // namespace laurentia::btree
