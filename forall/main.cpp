#include "forall/wrapper.hpp"
#include "util/program.hpp"

int main(int argc, char** argv) {
  using namespace laurentia;
  Program program("forall", "Times c = a + b through a generic parallel loop, against CUB.",
                  "  forall --preset full\n"
                  "  forall --n 1e8\n"
                  "  forall --n 100,200,300 --variant gpu,cpu");
  std::vector<std::int64_t> shape;
  program.app()
      .add_option("--n", shape, "A length, or a box's sides: X,Y,Z")
      ->delimiter(',')
      ->transform(as_size());

  return program.main(argc, argv, [&] {
    const auto own = [&](const Settings& settings) {
      return std::vector{loops::add_case("add", shape, settings.seed)};
    };
    return run_benchmark(
        shape.empty() ? Benchmark{"forall", loops::preset_cases} : Benchmark{"forall", own, true},
        program.settings());
  });
}
