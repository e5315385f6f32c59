#include "crc16/gpu.hpp"

#include <algorithm>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "crc16/kernels.hpp"

namespace laurentia::crc {
namespace {

constexpr std::size_t most_chunks_a_pass = 4096;

// Up to here, one plain copy is over before a pipeline could have filled.
constexpr std::size_t most_unpipelined_bytes = 4 << 20;

template <class T>
void copy_to_host(std::span<T> to, const DeviceBuffer<T>& from, cudaStream_t stream) {
  from.download(to, stream);
  synchronize(stream);
}

template <class T>
bool on_host(std::span<T> items) {
  return !items.empty() && memory_of(items.data()) != Memory::device;
}

// `items` themselves, or else `copy` filled with them.
template <class T>
std::span<const T> on_device(std::span<const T> items, DeviceBuffer<T>& copy) {
  if (!on_host(items)) return items;
  copy = DeviceBuffer<T>(items.size());
  upload_bytes(copy.data(), items.data(), items.size_bytes());
  return copy;
}

}  // namespace

class GpuEngine::Tables {
 public:
  explicit Tables(const CrcModel& model) : model_(model) {
    is_wide() ? upload<std::uint64_t>() : upload<std::uint32_t>();
  }

  template <class Job>
  void launch(const Job& job, cudaStream_t stream) const {
    require_own_device();
    is_wide() ? detail::launch(as<std::uint64_t>(), job, stream)
              : detail::launch(as<std::uint32_t>(), job, stream);
  }

  void require_own_device() const {
    if (current_device() == device_) return;
    throw std::invalid_argument("this CRC engine belongs to device " + std::to_string(device_) +
                                ", which is not the current one");
  }

 private:
  bool is_wide() const { return model_.width > 32; }

  template <class Word>
  void upload() {
    const auto tables = std::make_unique_for_overwrite<detail::GpuTables<Word>>();
    tables->fill(model_);
    bytes_ = DeviceBuffer<std::byte>(sizeof *tables);
    upload_bytes(bytes_.data(), tables.get(), bytes_.size());
  }

  template <class Word>
  detail::DeviceModel<Word> as() const {
    return {{model_}, reinterpret_cast<const detail::GpuTables<Word>*>(bytes_.data())};
  }

  CrcModel model_;
  int device_ = current_device();
  DeviceBuffer<std::byte> bytes_;
};

// What the blocking calls allocate, kept because allocation costs more than a short message does.
struct GpuEngine::Scratch {
  struct Lane {
    std::optional<Streamer> streamer;
    std::size_t sized_for = 0;
  };

  std::mutex mutex;
  DeviceBuffer<std::uint64_t> result;
  DeviceBuffer<std::byte> copy;
  Lane pageable, pinned;
};

GpuEngine::GpuEngine(const CrcModel& model)
    : cpu_(model),
      tables_(std::make_shared<const Tables>(cpu_.model())),
      scratch_(std::make_unique<Scratch>()) {}
GpuEngine::GpuEngine(GpuEngine&&) noexcept = default;
GpuEngine& GpuEngine::operator=(GpuEngine&&) noexcept = default;
GpuEngine::~GpuEngine() = default;

void GpuEngine::checksum_async(Bytes message, std::uint64_t* result, cudaStream_t stream) const {
  tables_->launch(detail::MessageJob{message, nullptr, result}, stream);
}

void GpuEngine::extend_async(std::uint64_t* crc, Bytes more, cudaStream_t stream) const {
  tables_->launch(detail::MessageJob{more, crc, crc}, stream);
}

void GpuEngine::checksum_batch_async(Bytes bytes, std::span<const std::uint64_t> offsets,
                                     std::span<std::uint64_t> results, cudaStream_t stream) const {
  detail::require_one_more_offset(offsets.size(), results.size());
  if (!results.empty()) tables_->launch(detail::BatchJob{bytes, offsets.data(), results}, stream);
}

std::uint64_t GpuEngine::extend(std::uint64_t crc, Bytes more, cudaStream_t stream) const {
  if (more.empty()) return cpu_.extend(crc, more);
  tables_->require_own_device();
  const Memory memory = memory_of(more.data());
  const std::lock_guard lock(scratch_->mutex);

  if (memory != Memory::device && more.size() > most_unpipelined_bytes) {
    Scratch::Lane& lane = memory == Memory::pinned ? scratch_->pinned : scratch_->pageable;
    if (more.size() / 4 > lane.sized_for) {
      lane.sized_for = 0;
      lane.streamer.emplace(*this, memory, more.size());
      lane.sized_for = more.size();
    }
    synchronize(stream);
    return lane.streamer->extend(crc, more);
  }

  if (memory != Memory::device) {
    if (scratch_->copy.empty()) scratch_->copy = DeviceBuffer<std::byte>(most_unpipelined_bytes);
    scratch_->copy.upload(more, stream);
    more = {scratch_->copy.data(), more.size()};
  }
  if (scratch_->result.empty()) scratch_->result = DeviceBuffer<std::uint64_t>(1);
  checksum_async(more, scratch_->result.data(), stream);
  std::uint64_t of_more = 0;
  copy_to_host({&of_more, 1}, scratch_->result, stream);
  return cpu_.combine(crc, of_more, more.size());
}

void GpuEngine::checksum_batch(Bytes bytes, std::span<const std::uint64_t> offsets,
                               std::span<std::uint64_t> results, cudaStream_t stream) const {
  detail::require_one_more_offset(offsets.size(), results.size());
  tables_->require_own_device();
  synchronize(stream);
  if (on_host(offsets)) detail::require_ordered(offsets, bytes.size(), 0);
  DeviceBuffer<std::byte> bytes_copy;
  DeviceBuffer<std::uint64_t> offsets_copy;
  DeviceBuffer<std::uint64_t> results_copy(on_host(results) ? results.size() : 0);
  checksum_batch_async(on_device(bytes, bytes_copy), on_device(offsets, offsets_copy),
                       results_copy.empty() ? results : std::span(results_copy), stream);
  synchronize(stream);
  if (!results_copy.empty()) download_bytes(results.data(), results_copy.data(), results.size_bytes());
}

Streamer::Streamer(const GpuEngine& engine, Memory memory, std::size_t bytes)
    : cpu_(engine.cpu_),
      tables_(engine.tables_),
      pipeline_({{1}, {}, schedule_for(memory)}, std::max<std::size_t>(bytes, 1 << 16)),
      of_chunk_(most_chunks_a_pass) {}

// Chunks may finish in any order, so each gets a CRC of its own and the host joins them.
std::uint64_t Streamer::extend(std::uint64_t crc, Bytes more, Timeline* timeline) {
  const std::size_t chunk_bytes = plan().chunk_items;
  const auto sum_chunk = [&](const Chunk& chunk) {
    const Bytes bytes{chunk.input<std::byte>(0), chunk.count};
    tables_->launch(detail::MessageJob{bytes, nullptr, of_chunk_.data() + chunk.index}, chunk.stream);
  };
  while (!more.empty()) {
    const std::size_t size = std::min(more.size(), most_chunks_a_pass * chunk_bytes);
    pipeline_.run({{more.data()}, {}, size}, sum_chunk, timeline);
    std::vector<std::uint64_t> sums(pipeline_.chunks(size));
    copy_to_host(std::span(sums), of_chunk_, cudaStreamPerThread);
    for (std::size_t i = 0; i < sums.size(); ++i) {
      crc = cpu_.combine(crc, sums[i], std::min(chunk_bytes, size - i * chunk_bytes));
    }
    more = more.subspan(size);
    timeline = nullptr;  // a second pass would set its time zero again
  }
  return crc;
}

}  // namespace laurentia::crc
