// The subcommands. Each takes its options as they were typed, and returns an exit status.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "polysearch/tool/choice.hpp"
#include "util/tool.hpp"

namespace laurentia::polysearch {

struct Request {
  ToolOptions tool;
  bool json = false;
  bool yes = false;  // to work that takes over an hour
};

struct ListRequest : Request {
  Notation notation = Notation::koopman;
  bool count = false;
  std::string output;
};

struct SearchRequest : ListRequest {
  Goal goal;
  bool both = false;
  int max_terms = 0;
  std::uint64_t first = 0;
  std::string candidates;
  std::string checkpoint;
  std::string shard;
};
int run_search(SearchRequest request);

struct MergeRequest : ListRequest {
  std::vector<std::string> files;
};
int run_merge(const MergeRequest& request);

struct ProfileRequest : Request {
  Choice choice;
  std::optional<std::uint64_t> data_bits;
  std::optional<double> seconds;
};
int run_profile(const ProfileRequest& request);

struct WeightsRequest : Request {
  Choice choice;
  std::uint64_t data_bits = 0;
  int max_weight = 0;
  std::optional<double> bit_error_rate;
};
int run_weights(const WeightsRequest& request);

struct BestRequest : Request {
  int width = 0;
  std::optional<int> hd;
  Notation notation = Notation::koopman;
};
int run_best(const BestRequest& request);

struct HdlenRequest : Request {
  std::vector<std::string> arguments;
  double seconds = 60;
};
int run_hdlen(const HdlenRequest& request);

}  // namespace laurentia::polysearch
