#include "crc16/reference.hpp"

namespace laurentia::crc {
namespace {

std::uint64_t mirrored(std::uint64_t value, int width) {
  std::uint64_t result = 0;
  for (int bit = 0; bit < width; ++bit) result = result << 1 | (value >> bit & 1);
  return result;
}

std::uint64_t shift_in(const CrcModel& model, std::uint64_t reg, unsigned byte) {
  const std::uint64_t top = std::uint64_t{1} << (model.width - 1);
  for (int i = 0; i < 8; ++i) {
    const bool bit = (byte >> (model.refin ? i : 7 - i) & 1) != 0;
    const bool feedback = ((reg & top) != 0) != bit;
    reg = (reg & ~top) << 1 ^ model.poly * feedback;
  }
  return reg;
}

std::uint64_t finished(const CrcModel& model, std::uint64_t reg) {
  return (model.refout ? mirrored(reg, model.width) : reg) ^ model.xorout;
}

}  // namespace

std::uint64_t bitwise(const CrcModel& model, Bytes message) {
  std::uint64_t reg = model.init;
  for (const std::byte byte : message) reg = shift_in(model, reg, std::to_integer<unsigned>(byte));
  return finished(model, reg);
}

// A reflected model's register is kept mirrored; any other is kept at the top of the word.
Bytewise::Bytewise(const CrcModel& model) : model_(model) {
  for (unsigned byte = 0; byte < table_.size(); ++byte) {
    const std::uint64_t reg = shift_in(model, 0, byte);
    table_[byte] = model.refin ? mirrored(reg, model.width) : reg << (64 - model.width);
  }
}

std::uint64_t Bytewise::checksum(Bytes message) const {
  if (model_.refin) {
    std::uint64_t reg = mirrored(model_.init, model_.width);
    for (const std::byte byte : message)
      reg = reg >> 8 ^ table_[(reg ^ std::to_integer<unsigned>(byte)) & 0xff];
    return finished(model_, mirrored(reg, model_.width));
  }
  std::uint64_t reg = model_.init << (64 - model_.width);
  for (const std::byte byte : message) reg = reg << 8 ^ table_[reg >> 56 ^ std::to_integer<unsigned>(byte)];
  return finished(model_, reg >> (64 - model_.width));
}

}  // namespace laurentia::crc
