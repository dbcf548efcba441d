#include "service/formats/lhe/input_file.h"

#include <algorithm>
#include <cerrno>
#include <system_error>

#include <unistd.h>
#include <zlib.h>

#include "ir/support/error.h"

namespace feynjit::lhe {
namespace {

constexpr unsigned block_size = 1U << 18U;

std::string describe_fault(int code) {
  if (code == Z_ERRNO) return "cannot read the file: " + std::generic_category().message(errno);
  return code == Z_BUF_ERROR ? "the compressed file is truncated" : "the compressed data is damaged";
}

}  // namespace

InputFile::InputFile(const std::filesystem::path& file)
    : name_(file == "-" ? "<stdin>" : file.string()),
      file_(file == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(file.c_str(), "rbe"), gzclose) {
  if (!file_) throw UserError({name_}, "cannot open the file: {}", std::generic_category().message(errno));
  // zlib skips its own buffer for a read of twice the size.
  gzbuffer(file_.get(), block_size / 2);
  std::error_code is_no_plain_file;
  if (const auto size = std::filesystem::file_size(file, is_no_plain_file); !is_no_plain_file) size_ = size;
}

bool InputFile::append_to(std::string& text) {
  if (!fault_.empty()) return false;
  const std::size_t kept = text.size();
  text.resize(kept + block_size);
  const int count = gzread(file_.get(), &text[kept], block_size);
  int code = Z_OK;
  gzerror(file_.get(), &code);
  if (code != Z_OK) fault_ = describe_fault(code);
  text.resize(kept + static_cast<std::size_t>(std::max(count, 0)));
  // A crash of the file system leaves runs of zeros, which may hide whole events.
  if (const std::size_t zero = text.find('\0', kept); zero != std::string::npos) {
    text.resize(zero);
    fault_ = "the file has zero bytes, so it is damaged, or neither plain text nor gzip";
  }
  return text.size() > kept;
}

std::optional<double> InputFile::share_read() const {
  if (size_ == 0) return std::nullopt;
  return static_cast<double>(gzoffset(file_.get())) / static_cast<double>(size_);
}

}  // namespace feynjit::lhe
