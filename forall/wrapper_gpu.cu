#include "forall/add.hpp"

namespace laurentia::loops {

void with_forall(const Add& add, cudaStream_t stream) { add.visit(OnGpu{stream}, add); }

void with_forall_no_alias(const Add& add, cudaStream_t stream) { add.visit(OnGpu{stream}, no_alias(add)); }

}  // namespace laurentia::loops
