// The tags of an event file. Real files are not well-formed XML (cards hold bare '<' and '&'), and an XML
// library would not give their bytes back as they were.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace feynjit::lhe {

struct Tag {
  std::string_view name;
  std::size_t begin = 0, end = 0;  ///< of the whole tag, with its angle brackets
  bool is_closing = false;
  bool is_empty = false;  ///< `<name/>`, which opens an element that no tag closes

  /// `wanted` is in lower case; the tag may be in any.
  [[nodiscard]] bool is(std::string_view wanted) const;
  [[nodiscard]] bool opens(std::string_view wanted) const { return !is_closing && is(wanted); }
  [[nodiscard]] bool closes(std::string_view wanted) const { return is_closing && is(wanted); }
};

/// The next tag outside comments and CDATA. `position` moves past it; if there is none, to where the search
/// must go on once `text` has grown.
std::optional<Tag> next_tag(std::string_view text, std::size_t& position);

/// The value, in either kind of quote, of an attribute of `tag` in `text`. Empty if there is none.
std::string_view attribute(std::string_view text, const Tag& tag, std::string_view name);

/// An element's content as plain text, with its lines in place.
std::string decode(std::string_view content);
std::string encode(std::string_view plain);
/// The position of the first byte that XML can't hold: a control character, or one that is not UTF-8.
std::optional<std::size_t> find_unwritable(std::string_view plain);

}  // namespace feynjit::lhe
