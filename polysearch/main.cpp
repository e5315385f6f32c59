#include "polysearch/wrapper.hpp"
#include "util/program.hpp"

int main(int argc, char** argv) {
  using namespace laurentia;
  Program program("polysearch", "Finds and judges CRC polynomials.", "  polysearch --preset full");
  return program.main(argc, argv, [&] {
    return run_benchmark({"polysearch", polysearch::preset_cases}, program.settings());
  });
}
