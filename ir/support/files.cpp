#include "ir/support/files.h"

#include <cerrno>
#include <fstream>
#include <string_view>
#include <system_error>

#include "ir/support/error.h"

namespace feynjit {

std::string read_text_file(const std::filesystem::path& file) {
  constexpr std::size_t largest_mebibytes = 256;
  const Location where{file.string()};
  std::ifstream stream(file, std::ios::binary);
  std::string text;
  std::string buffer(std::size_t{1} << 16, '\0');
  while (stream) {
    stream.read(buffer.data(), static_cast<std::streamsize>(buffer.size()));
    const std::string_view piece(buffer.data(), static_cast<std::size_t>(stream.gcount()));
    if (piece.find('\0') != std::string_view::npos)
      throw UserError(where, "this is not plain text; if it is compressed or UTF-16, save it as UTF-8");
    text += piece;
    if (text.size() > largest_mebibytes << 20)
      throw UserError(where, "the file is larger than the limit of {} MiB", largest_mebibytes);
  }
  if (!stream.eof())
    throw UserError(where, "cannot read the file: {}", std::generic_category().message(errno));
  return text;
}

}  // namespace feynjit
