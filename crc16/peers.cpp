// nvCOMP and ISA-L. They are loaded when a benchmark asks for them, so that the tool starts without
// their cost and the program runs where they are absent.
#include <dlfcn.h>

#include <algorithm>

#if __has_include(<nvcomp/crc32.h>)
#include <nvcomp/crc32.h>
#define HAVE_NVCOMP
#endif
#if __has_include(<isa-l/crc64.h>)
#include <isa-l/crc.h>
#include <isa-l/crc64.h>
#define HAVE_ISAL
#endif

#include "crc16/wrapper_workload.hpp"
#include "util/build_info.hpp"

namespace laurentia::crc {
namespace {

[[maybe_unused]] void* open_library(const std::string& soname) {
  if (void* library = dlopen(soname.c_str(), RTLD_LAZY)) return library;
  if (*build_info.peers == '\0') return nullptr;
  return dlopen((std::string(build_info.peers) + "/lib/" + soname).c_str(), RTLD_LAZY);
}

// Null if the library or the function is missing.
#define FIND(library, function) \
  reinterpret_cast<decltype(&(function))>((library) ? dlsym(library, #function) : nullptr)

Variant<Workload> missing(const std::string& name, Backend backend, const std::string& why,
                          const char* package) {
  return {name, Role::peer, backend, {}, why + ": conda install -c conda-forge " + package + ", then make"};
}

#ifdef HAVE_NVCOMP
struct Nvcomp {
  void* library = open_library("libnvcomp.so." + std::to_string(NVCOMP_VER_MAJOR));
  decltype(&nvcompBatchedCRC32GetHeuristicConf) configure = FIND(library, nvcompBatchedCRC32GetHeuristicConf);
  decltype(&nvcompBatchedCRC32Async) checksum = FIND(library, nvcompBatchedCRC32Async);
};

void check_nvcomp(nvcompStatus_t status) {
  if (status != nvcompSuccess) throw ResourceError("nvCOMP failed with status " + std::to_string(status));
}

void with_nvcomp(const Nvcomp& nvcomp, Workload& work, Run& run) {
  const std::size_t count = work.results.size();
  run.enter(Stage::alloc);
  DeviceBuffer<std::byte> input(work.bytes().size());
  DeviceBuffer<std::uintptr_t> starts(count);
  DeviceBuffer<std::size_t> sizes(count);
  DeviceBuffer<std::uint32_t> output = run.output<std::uint32_t>(count);

  run.enter(Stage::prepare);
  HostBuffer<std::uintptr_t> host_starts(count);
  HostBuffer<std::size_t> host_sizes(count);
  HostBuffer<std::uint32_t> host_output(count);
  for (std::size_t i = 0; i < count; ++i) {
    host_starts[i] =
        reinterpret_cast<std::uintptr_t>(input.data()) + (work.message(i).data() - work.bytes().data());
    host_sizes[i] = work.message(i).size();
  }
  const CrcModel& model = work.model;
  nvcompBatchedCRC32Opts_t options{{static_cast<std::uint32_t>(model.poly),
                                    static_cast<std::uint32_t>(model.init), model.refin, model.refout,
                                    static_cast<std::uint32_t>(model.xorout)}};
  const std::size_t longest = std::max<std::size_t>(1, std::ranges::max(host_sizes));
  check_nvcomp(nvcomp.configure(nullptr, count, &options.kernel_conf, longest, run.stream()));

  run.enter(Stage::copy_in);
  input.upload(work.bytes(), run.stream());
  starts.upload(host_starts, run.stream());
  sizes.upload(host_sizes, run.stream());

  run.kernel([&] {
    check_nvcomp(nvcomp.checksum(reinterpret_cast<const void* const*>(starts.data()), sizes.data(), count,
                                 output.data(), options, nvcompCRC32OnlySegment, nullptr, run.stream()));
  });

  run.enter(Stage::copy_out);
  output.download(host_output, run.stream());
  run.untimed([&] { std::ranges::copy(host_output, work.results.begin()); });

  run.enter(Stage::free);
}
#endif

#ifdef HAVE_ISAL
template <class Function>
std::optional<Variant<Workload>> with_isal(Function* checksum) {
  if (!checksum) return missing("isal", Backend::cpu, "libisal was not found", "isa-l");
  const auto body = [checksum](Workload& work, Run& run) {
    const auto sum = [&](std::size_t i) {
      const Bytes message = work.message(i);
      work.results[i] = checksum(0, reinterpret_cast<const unsigned char*>(message.data()), message.size());
    };
    run.kernel([&] {
      if (!work.is_batch()) return sum(0);
#pragma omp parallel for
      for (std::size_t i = 0; i < work.results.size(); ++i) sum(i);
    });
  };
  return Variant<Workload>{"isal", Role::peer, Backend::cpu, body};
}
#endif

}  // namespace

std::optional<Variant<Workload>> nvcomp_variant(const CrcModel& model) {
  if (model.width != 32) return std::nullopt;
#ifdef HAVE_NVCOMP
  static const Nvcomp nvcomp;
  if (!nvcomp.configure || !nvcomp.checksum) {
    return missing("nvcomp", Backend::gpu, "libnvcomp was not found", "libnvcomp-dev");
  }
  return Variant<Workload>{"nvcomp", Role::peer, Backend::gpu,
                           [](Workload& work, Run& run) { with_nvcomp(nvcomp, work, run); }};
#else
  return missing("nvcomp", Backend::gpu, "built without nvCOMP", "libnvcomp-dev");
#endif
}

std::optional<Variant<Workload>> isal_variant(const CrcModel& model) {
  const auto is = [&](std::string_view name) { return model == find_model(name).model; };
#ifdef HAVE_ISAL
  static void* const library = open_library("libisal.so.2");
#define ISAL(function) with_isal(FIND(library, function))
#else
#define ISAL(function) missing("isal", Backend::cpu, "built without ISA-L", "isa-l")
#endif
  if (is("CRC-16/T10-DIF")) return ISAL(crc16_t10dif);
  if (is("CRC-32/ISO-HDLC")) return ISAL(crc32_gzip_refl);
  if (is("CRC-32/BZIP2")) return ISAL(crc32_ieee);
  if (is("CRC-64/XZ")) return ISAL(crc64_ecma_refl);
  if (is("CRC-64/WE")) return ISAL(crc64_ecma_norm);
  if (is("CRC-64/GO-ISO")) return ISAL(crc64_iso_refl);
  if (is("CRC-64/NVME")) return ISAL(crc64_rocksoft_refl);
  return std::nullopt;
}

}  // namespace laurentia::crc
