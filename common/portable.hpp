// Small helpers for code that the host and the device share.
#pragma once

#ifdef __CUDACC__
#define LAURENTIA_HD __host__ __device__ __forceinline__
#else
#define LAURENTIA_HD inline
#endif

namespace laurentia {

template <class T, class U>
LAURENTIA_HD constexpr T ceil_div(T value, U divisor) {
  return value / static_cast<T>(divisor) + (value % static_cast<T>(divisor) != 0);
}

template <class T, class U>
LAURENTIA_HD constexpr T round_up(T value, U multiple) {
  return ceil_div(value, multiple) * static_cast<T>(multiple);
}

}  // namespace laurentia
