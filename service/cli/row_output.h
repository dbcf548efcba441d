// Where the rows of `eval` go. A table has no last line, so a part of one looks whole.
#pragma once

#include <cstdio>
#include <memory>
#include <optional>

#include "ir/support/output_file.h"
#include "service/cli/console.h"
#include "service/tools/ranks/ranks.h"

namespace feynjit::cli {

/// The file of `-o` is written whole or not at all. Standard output gets the rows as they come; but several
/// ranks hold them back in a temporary file until all have done well. Only the first rank writes.
class RowOutput {
 public:
  RowOutput(const Request& request, Console& console, const ranks::Ranks& ranks);

  void write(std::string_view rows);
  void commit();

 private:
  Console& console_;
  std::optional<OutputFile> file_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> held_{nullptr, std::fclose};
};

}  // namespace feynjit::cli
