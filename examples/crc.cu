#include <cinttypes>
#include <cstdio>
#include <laurentia/crc16/gpu.hpp>

using namespace laurentia;

int main() {
  const crc::Bytes message = crc::bytes_of("123456789");
  std::uint64_t sum = 0;
  if (have_gpu()) {
    const crc::GpuEngine engine("CRC-32");
    const Stream stream;
    DeviceBuffer<std::byte> bytes(message.size());
    DeviceBuffer<std::uint64_t> result(1);
    bytes.upload(message, stream);
    engine.checksum_async(bytes, result.data(), stream);  // one kernel, on your stream
    result.download({&sum, 1}, stream);
    synchronize(stream);
  } else {
    sum = crc::Engine("CRC-32").checksum(message);
  }
  std::printf("%08" PRIx64 "\n", sum);
  return sum == 0xcbf43926 ? 0 : 1;
}
