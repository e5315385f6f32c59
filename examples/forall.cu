#include <cstdio>
#include <laurentia/common/buffer.hpp>
#include <laurentia/common/forall.cuh>
#include <vector>

using namespace laurentia;

// A multiplication table for x in [-2, 3) and y in [0, 4).
template <class Where>
void fill(Where where, int* table) {
  forall(where, Box<int, 2>{{-2, 0}, {3, 4}},
         [=] __host__ __device__(Point<int, 2> p) { table[5 * p[1] + p[0] + 2] = p[0] * p[1]; });
}

int main() {
  std::vector<int> table(20);
  if (have_gpu()) {
    const Stream stream;
    DeviceBuffer<int> on_device(table.size());
    fill(OnGpu{stream}, on_device.data());
    on_device.download(table, stream);
    synchronize(stream);
  } else {
    fill(OnCpu{}, table.data());
  }
  std::printf("-2 * 3 = %d\n", table[15]);
  return table[15] == -6 ? 0 : 1;
}
