#include "service/formats/lhe/output_file.h"

#include <new>
#include <string>
#include <vector>

#include <zlib.h>

namespace feynjit::lhe {
namespace {

using namespace std::string_view_literals;

// zlib's gzwrite uses one thread. Pieces that are deflated apart and flushed join into one gzip member.
constexpr std::size_t piece_size = std::size_t{1} << 18U;
constexpr std::string_view gzip_header = "\x1f\x8b\x08\0\0\0\0\0\0\x03"sv;  // RFC 1952: no name, no time
constexpr std::string_view last_block = "\x03\0"sv;                         // RFC 1951: final and empty
/// Digits hardly repeat, so a longer search costs several times as much and saves little.
constexpr int compression_level = 2;

struct Piece {
  std::string bytes;
  uLong checksum = 0;
  z_off_t length = 0;
};

Piece deflate_piece(std::string_view text) {
  constexpr int memory_level = 8;
  constexpr std::size_t room_for_flush = 64;
  Piece piece{std::string(compressBound(text.size()) + room_for_flush, '\0'), 0,
              static_cast<z_off_t>(text.size())};
  z_stream stream{.next_in = reinterpret_cast<const Bytef*>(text.data()),
                  .avail_in = static_cast<uInt>(text.size()),
                  .next_out = reinterpret_cast<Bytef*>(piece.bytes.data()),
                  .avail_out = static_cast<uInt>(piece.bytes.size())};
  piece.checksum = crc32(0, stream.next_in, stream.avail_in);
  if (deflateInit2(&stream, compression_level, Z_DEFLATED, -MAX_WBITS, memory_level, Z_DEFAULT_STRATEGY) !=
      Z_OK) {
    throw std::bad_alloc();
  }
  const bool is_whole = deflate(&stream, Z_SYNC_FLUSH) == Z_OK && stream.avail_out > 0;
  piece.bytes.resize(stream.total_out);
  deflateEnd(&stream);
  FJ_CHECK(is_whole);
  return piece;
}

std::string little_endian_word(std::uint64_t number) {
  std::string bytes;
  for (unsigned shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(number >> shift);
  return bytes;
}

}  // namespace

OutputFile::OutputFile(const std::filesystem::path& file, int threads)
    : file_(file), compresses_(file.extension() == ".gz"), pool_(threads) {
  if (compresses_) file_.write(gzip_header);
}

void OutputFile::write(std::string_view text) {
  if (!compresses_) return file_.write(text);
  waiting_ += text;
  compress(waiting_.size() / piece_size * piece_size);
}

void OutputFile::compress(std::size_t length) {
  const std::string_view text = std::string_view(waiting_).substr(0, length);
  std::vector<Piece> pieces((text.size() + piece_size - 1) / piece_size);
  pool_.for_each(pieces.size(), [&](std::size_t index, int /*thread*/) {
    pieces[index] = deflate_piece(text.substr(index * piece_size, piece_size));
  });
  for (const Piece& piece : pieces) {
    file_.write(piece.bytes);
    checksum_ = crc32_combine(checksum_, piece.checksum, piece.length);
  }
  length_ += length;
  waiting_.erase(0, length);
}

void OutputFile::commit() {
  if (compresses_) {
    compress(waiting_.size());
    file_.write(std::string(last_block) + little_endian_word(checksum_) + little_endian_word(length_));
  }
  file_.commit();
}

}  // namespace feynjit::lhe
