#include "ir/support/output_file.h"

#include <new>
#include <vector>

#include <zlib.h>

#include "ir/support/text.h"

namespace feynjit {
namespace {

// zlib's gzwrite uses one thread. A gzip file is a series of members, and those can be packed side by side.
constexpr std::size_t piece_size = std::size_t{1} << 18U;
/// Digits hardly repeat, so a longer search costs several times as much and saves little.
constexpr int compression_level = 2;

std::string gzip_member(std::string_view text) {
  constexpr int memory_level = 8, as_gzip = 16;
  z_stream stream{.next_in = reinterpret_cast<const Bytef*>(text.data()),
                  .avail_in = static_cast<uInt>(text.size())};
  // Before the stream has a state, the bound holds for any setting, but leaves gzip's own bytes out.
  constexpr std::size_t room_for_gzip = 32;
  std::string member(deflateBound(&stream, text.size()) + room_for_gzip, '\0');
  stream.next_out = reinterpret_cast<Bytef*>(member.data());
  stream.avail_out = static_cast<uInt>(member.size());
  if (deflateInit2(&stream, compression_level, Z_DEFLATED, MAX_WBITS + as_gzip, memory_level,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  const bool is_whole = deflate(&stream, Z_FINISH) == Z_STREAM_END;
  member.resize(stream.total_out);
  deflateEnd(&stream);
  FJ_CHECK(is_whole);
  return member;
}

bool asks_for_gzip(const std::filesystem::path& file) {
  const std::string ending = lower_case(file.extension().string());
  if (ending == ".xz" || ending == ".bz2" || ending == ".zst" || ending == ".zip")
    throw UserError({file.string()}, "{} files are not written; a name that ends in .gz gives gzip", ending);
  return ending == ".gz";
}

}  // namespace

OutputFile::OutputFile(const std::filesystem::path& file, int threads)
    : compresses_(asks_for_gzip(file)), file_(file), pool_(threads) {}

void OutputFile::write(std::string_view text) {
  if (!compresses_) return file_.write(text);
  waiting_ += text;
  compress(waiting_.size() / piece_size);
}

void OutputFile::compress(std::size_t count) {
  std::vector<std::string> members(count);
  pool_.for_each(count, [&](std::size_t index, int /*thread*/) {
    members[index] = gzip_member(std::string_view(waiting_).substr(index * piece_size, piece_size));
  });
  for (const std::string& member : members) file_.write(member);
  waiting_.erase(0, count * piece_size);
}

void OutputFile::commit() {
  if (compresses_) compress(1);
  file_.commit();
}

}  // namespace feynjit
