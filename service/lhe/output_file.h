// An event file being written: whole or not at all, and in gzip if its name ends in .gz.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

#include "ir/support/pending_file.h"
#include "service/core/thread_pool.h"

namespace feynjit::lhe {

class OutputFile {
 public:
  /// `threads` compress. The bytes do not depend on their number.
  OutputFile(const std::filesystem::path& file, int threads);

  void write(std::string_view text);
  void commit();

 private:
  PendingFile file_;
  bool compresses_;
  ThreadPool pool_;
  std::uint64_t checksum_ = 0, length_ = 0;
};

}  // namespace feynjit::lhe
