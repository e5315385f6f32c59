// One execution of a variant: the stage timer that a wrapper drives.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "common/buffer.hpp"
#include "common/stopwatch.hpp"
#include "common/timeline.hpp"

namespace laurentia {

// An overlapped variant has `pipeline` in place of copy_in, kernel and copy_out.
enum class Stage { prepare, alloc, copy_in, kernel, copy_out, pipeline, free };
inline constexpr std::array stage_names{"prepare",  "alloc",    "copy_in", "kernel",
                                        "copy_out", "pipeline", "free"};

// Empty for a stage that was never entered.
struct StageTimes : std::array<std::optional<double>, stage_names.size()> {
  const std::optional<double>& of(Stage stage) const { return (*this)[static_cast<std::size_t>(stage)]; }
  std::optional<double>& of(Stage stage) { return (*this)[static_cast<std::size_t>(stage)]; }
  double run_s() const;
  double total_s() const;
};

using Value = std::variant<std::int64_t, double, std::string>;
using Values = std::map<std::string, Value>;

// What outputs are filled with before a run.
inline constexpr unsigned char poison_byte = 0xa5;

class KernelTimer;

class Run {
 public:
  struct Setup {
    std::optional<cudaStream_t> stream;  // none for a run on the CPU
    KernelTimer* timer = nullptr;        // none: each kernel is launched just once
    Timeline* timeline = nullptr;
  };

  // Starts the clock, in Stage::prepare. Tools that want a stage table make a Run of their own.
  explicit Run(Setup setup);
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run();

  cudaStream_t stream() const { return setup_.stream.value_or(nullptr); }

  // Not null in the traced pass: hand it to Pipeline::run.
  Timeline* timeline() const { return setup_.timeline; }

  // Waits for the stream, ends the current stage and starts `stage`. A stage may be entered again.
  // Entering Stage::kernel by hand makes its host time the kernel clock, which suits long work that
  // synchronises as it goes.
  void enter(Stage stage);

  // Runs `launch` as the kernel stage. Then, with the stage clock stopped, runs short work again for
  // the kernel clock; on the GPU that is between events, with no launch gap and, by default, a flushed
  // L2. If a launch changes its own input, `restore` must put it back.
  void kernel(const std::function<void()>& launch, const std::function<void()>& restore = {});

  // A device buffer for results. It is poisoned off the clock, now and before each repeat of the
  // kernel, so that an earlier right answer cannot pass for this one. Keep it until the kernel stage ends.
  template <class T>
  DeviceBuffer<T> output(std::size_t size) {
    DeviceBuffer<T> buffer(size);
    watch(std::as_writable_bytes(std::span(buffer)));
    return buffer;
  }

  // The same for device memory that the variant already has.
  void watch(std::span<std::byte> device_bytes);

  // Work that belongs to no stage, such as setting up data that the case calls resident.
  void untimed(const std::function<void()>& work);

  // A fact for the record, such as the segment size that was chosen.
  void note(const std::string& name, Value value) { notes_[name] = std::move(value); }

  // Ends the last stage.
  const StageTimes& finish();

  const std::vector<double>& kernel_samples() const { return kernel_samples_; }
  const Values& notes() const { return notes_; }
  // Whether the kernel clock came from repeats, and not from the one staged launch.
  bool repeated() const { return repeated_; }

 private:
  void charge();

  void poison(std::span<std::byte> device_bytes) const;

  Setup setup_;
  Stage stage_ = Stage::prepare;
  StageTimes times_;
  std::vector<double> kernel_samples_;
  std::vector<std::span<std::byte>> outputs_;
  Values notes_;
  bool repeated_ = false;
  Stopwatch clock_;
};

}  // namespace laurentia
