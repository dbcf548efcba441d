#include "service/cli/replace_file.h"

#include <cerrno>
#include <cstdio>
#include <system_error>

#include <unistd.h>

#include "ir/support/error.h"

namespace feynjit::cli {

void replace_file(const std::filesystem::path& file, std::string_view text) {
  const Location where{file.string()};
  std::error_code error;
  if (std::filesystem::exists(file, error) && !std::filesystem::is_regular_file(file, error)) {
    throw UserError(where, "cannot replace this, since it is not a plain file");
  }
  // A link stays, and its target is replaced.
  const std::string target = std::filesystem::weakly_canonical(file, error).string();
  if (error) throw UserError(where, "cannot create the file: {}", error.message());
  const std::string temporary = fmt::format("{}.{}.part", target, getpid());
  std::FILE* stream = std::fopen(temporary.c_str(), "wx");
  if (stream == nullptr)
    throw UserError(where, "cannot create the file: {}", std::generic_category().message(errno));

  const bool written = std::fwrite(text.data(), 1, text.size(), stream) == text.size() &&
                       std::fflush(stream) == 0 && fsync(fileno(stream)) == 0;
  const bool closed = std::fclose(stream) == 0;
  if (written && closed && std::rename(temporary.c_str(), target.c_str()) == 0) return;
  const std::string cause = std::generic_category().message(errno);
  std::filesystem::remove(temporary, error);
  throw SystemError("{}cannot write the file: {}", where.prefix(), cause);
}

}  // namespace feynjit::cli
