// An event file being written: whole or not at all, and in gzip if its name ends in .gz.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "ir/support/pending_file.h"
#include "ir/support/thread_pool.h"

namespace feynjit::lhe {

class OutputFile {
 public:
  /// `threads` compress. The bytes depend neither on their number nor on how the text is dealt to `write`.
  OutputFile(const std::filesystem::path& file, int threads);

  void write(std::string_view text);
  void commit();

 private:
  /// Compresses the first `length` bytes that are waiting.
  void compress(std::size_t length);

  PendingFile file_;
  bool compresses_;
  ThreadPool pool_;
  std::string waiting_;
  std::uint64_t checksum_ = 0, length_ = 0;
};

}  // namespace feynjit::lhe
