// Precompiled for every .cpp file, which makes a clean build much quicker. Each still includes what it uses.
// <chrono>, <filesystem> and <format> stay out: even precompiled, they add half a second to every file.
#include <cuda_runtime_api.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <variant>
#include <vector>
