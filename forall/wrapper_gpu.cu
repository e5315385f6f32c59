#include "forall/add.hpp"

namespace laurentia::loops {

void with_forall(const Add& add, cudaStream_t stream) {
  add.is_box() ? forall(OnGpu{stream}, add.box(), add) : forall(OnGpu{stream}, 0, add.count, add);
}

}  // namespace laurentia::loops
