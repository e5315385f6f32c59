#include "util/progress.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "util/size.hpp"

namespace laurentia {

Progress::Progress(std::string label, std::string unit, double total, double already)
    : label_(std::move(label)),
      unit_(std::move(unit)),
      total_(total),
      already_(already),
      at_terminal_(isatty(STDERR_FILENO) != 0) {
  std::ranges::replace_if(label_, [](unsigned char c) { return c < ' '; }, '?');
}

void Progress::update(double done) {
  const double now = clock_.seconds();
  if (!at_terminal_ || now < next_draw_s_ || done <= already_) return;
  next_draw_s_ = now + 0.1;
  drawn_ = true;

  const double rate = (done - already_) / now;
  std::fprintf(stderr, "\r\033[K%.16s ", label_.c_str());
  if (total_ > 0) {
    constexpr int width = 16;
    const double share = std::min(done / total_, 1.0);
    const auto left = static_cast<long long>(std::clamp((total_ - done) / rate, 0.0, 1e15));
    std::fprintf(stderr, "[%-*s] %3.0f%% %lld:%02lld:%02lld left, ", width,
                 std::string(static_cast<std::size_t>(share * width), '#').c_str(), 100 * share, left / 3600,
                 left / 60 % 60, left % 60);
  }
  std::fputs(describe_rate(rate, unit_).c_str(), stderr);
}

void Progress::erase() {
  if (std::exchange(drawn_, false)) std::fputs("\r\033[K", stderr);
}

}  // namespace laurentia
