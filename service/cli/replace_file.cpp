#include "service/cli/replace_file.h"

#include "ir/support/pending_file.h"

namespace feynjit::cli {

void replace_file(const std::filesystem::path& file, std::string_view text) {
  PendingFile pending(file);
  pending.write(text);
  pending.commit();
}

}  // namespace feynjit::cli
