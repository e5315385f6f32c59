#include "btree/wrapper.hpp"
#include "util/program.hpp"

int main(int argc, char** argv) {
  using namespace laurentia;
  Program program("btree", "An ordered index.", "");
  return program.main(argc, argv,
                      [&] { return run_benchmark({"btree", btree::preset_cases}, program.settings()); });
}
