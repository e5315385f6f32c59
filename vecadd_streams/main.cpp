#include "common/pipeline.hpp"
#include "util/program.hpp"
#include "vecadd_streams/tool/request.hpp"
#include "vecadd_streams/wrapper.hpp"

int main(int argc, char** argv) {
  using namespace laurentia;
  Program program("vecadd_streams", "Adds two vectors, and shows what streams buy on this machine and why.",
                  "  vecadd_streams --n 64Mi --memory pinned,pageable --trace trace.json\n"
                  "  vecadd_streams --n 16Mi --streams 1,2,4,8 --segment 64Ki,1Mi --variant by-role\n"
                  "  vecadd_streams -i a.raw,b.raw -e expected.raw -o sum.raw -t vector");
  CLI::App& app = program.app();
  vecadd::Request request;
  std::map<std::string, Memory> memories;
  for (const Memory memory : {Memory::pinned, Memory::pageable, Memory::device}) {
    memories[vecadd::memory_name(memory)] = memory;
  }
  const auto choose_memories = [&](const std::vector<std::string>& names) {
    for (const std::string& name : names) request.memories.push_back(memories.at(name));
  };

  auto* inputs =
      app.add_option("-i,--input", request.inputs, "The two vectors: A,B")->delimiter(',')->type_name("FILE");
  app.add_option("-e,--expected", request.expected, "Compare the sum with this vector")
      ->needs(inputs)
      ->type_name("FILE");
  app.add_option("-o,--output", request.output, "Write the sum")->needs(inputs)->type_name("FILE");
  app.add_option("-t,--type", "As in libwb")->check(CLI::IsMember({"vector"}, CLI::ignore_case));
  app.add_option("--n", request.counts, "Floats in each generated vector: N,N")
      ->delimiter(',')
      ->transform(as_size())
      ->excludes(inputs);
  app.add_option_function<std::vector<std::string>>("--memory", choose_memories,
                                                    "Where the vectors are (default: pinned)")
      ->delimiter(',')
      ->check(CLI::IsMember(memories));
  app.add_option("--streams", request.streams, "Segments in flight: S,S")
      ->delimiter(',')
      ->check(CLI::Range(1, Pipeline::most_lanes));
  app.add_option("--segment", request.segments, "Floats in a segment: N,N")
      ->delimiter(',')
      ->transform(as_size())
      ->check(CLI::Range(std::size_t{1}, Pipeline::most_device_bytes).description(""));

  return program.main(argc, argv, [&] { return vecadd::serve(request, program.settings()); });
}
