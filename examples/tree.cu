#include <cstdio>
#include <laurentia/btree/tree.hpp>
#include <vector>

using namespace laurentia;

// The view is passed by value, and any thread may query it.
__global__ void price_of(btree::View<int, float> prices, int item, float* price) {
  if (!prices.find(item, *price)) *price = -1;
}

int main() {
  if (!have_gpu()) return 77;
  const Stream stream;
  DeviceBuffer<int> items(3);
  DeviceBuffer<float> prices(3);
  items.upload(std::vector{42, -7, 1500}, stream);
  prices.upload(std::vector{2.5F, 9.0F, 0.25F}, stream);
  const btree::DeviceTree<int, float> tree(items, prices, stream);

  DeviceBuffer<float> answer(1);
  price_of<<<1, 1, 0, stream>>>(tree.view(), -7, answer.data());
  float price = 0;
  answer.download({&price, 1}, stream);
  synchronize(stream);
  std::printf("item -7 costs %g\n", price);
  return price == 9 ? 0 : 1;
}
