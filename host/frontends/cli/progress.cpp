#include "host/frontends/cli/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cmath>

#include "host/views/wording/format.hpp"

namespace giveortake {
namespace {

constexpr const char* kClearLine = "\r\x1B[K";

std::string duration(double seconds) {
  if (seconds < 100) return fmt::format("{:.0f} s", std::ceil(seconds));
  return seconds < 6000 ? fmt::format("{:.0f} min", seconds / 60) : fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace

ProgressLine::ProgressLine() : enabled_(isatty(STDERR_FILENO) != 0) {}

ProgressLine::~ProgressLine() {
  if (drawn_) std::fputs(kClearLine, stderr);
}

void ProgressLine::update(const Progress& progress) {
  if (!enabled_) return;
  if (stage_ != progress.stage) {
    stage_ = progress.stage;
    stage_start_ = last_update_;
  }
  last_update_ = Clock::now();
  if (last_update_ < next_drawing_ || progress.share <= 0) return;
  next_drawing_ = last_update_ + std::chrono::milliseconds(100);
  const double seconds = std::chrono::duration<double>(last_update_ - stage_start_).count();
  fmt::print(stderr, "{}{}: {:.0f}%, {} samples/s, {} left", kClearLine, stage_, std::floor(100 * progress.share),
             rounded(progress.share * progress.samples / seconds, 2),
             duration(seconds * (1 - progress.share) / progress.share));
  drawn_ = true;
}

}  // namespace giveortake
