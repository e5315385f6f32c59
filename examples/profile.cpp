#include <iostream>
#include <laurentia/polysearch/polynomial.hpp>
#include <laurentia/polysearch/profile.hpp>
#include <laurentia/polysearch/search.hpp>

using namespace laurentia::polysearch;

int main() {
  // How good is CRC-32?
  for (const Limit& limit : profile(parse_polynomial("0x04c11db7", Notation::normal, 32))) {
    std::cout << "HD " << limit.hd << " up to " << limit.data_bits << " data bits\n";
  }

  // Which 11-bit CRCs reach HD 5 on 26 data bits? gpu_engine() gives the same answer.
  const auto found = search({.goal = {.width = 11, .data_bits = 26, .hd = 5}}, *cpu_engine());
  for (const Koopman polynomial : found) std::cout << to_algebra(polynomial) << '\n';
  return found.size() == 1 ? 0 : 1;
}
