// One log for a job. Each rank reads the same cards, and would otherwise repeat the others' warnings.
#pragma once

#include <memory>
#include <mutex>
#include <set>
#include <string>

#include <spdlog/fwd.h>

#include "service/tools/ranks/post.h"

namespace feynjit::ranks {

/// While it lives, spdlog's messages go to the first rank, which logs each text once. Debug messages stay
/// where they are, with the rank's number. The post must not have started.
class SharedLog {
 public:
  explicit SharedLog(Post& post);
  ~SharedLog();
  SharedLog(const SharedLog&) = delete;
  SharedLog& operator=(const SharedLog&) = delete;

 private:
  class Sink;

  void log_if_new(const std::string& packed);

  std::shared_ptr<spdlog::logger> own_;
  std::mutex mutex_;
  std::set<std::string> seen_;
};

}  // namespace feynjit::ranks
