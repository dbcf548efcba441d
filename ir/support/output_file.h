// A file of text being written: whole or not at all, and in gzip if its name ends in .gz.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "ir/support/pending_file.h"
#include "ir/support/thread_pool.h"

namespace feynjit {

class OutputFile {
 public:
  /// `threads` compress. The bytes depend neither on their number nor on how the text is dealt to `write`.
  /// Throws UserError if the name promises another kind of compression.
  explicit OutputFile(const std::filesystem::path& file, int threads = 1);

  void write(std::string_view text);
  void commit();

 private:
  /// Compresses that many pieces of the text that is waiting.
  void compress(std::size_t count);

  bool compresses_;
  PendingFile file_;
  ThreadPool pool_;
  std::string waiting_;
};

}  // namespace feynjit
