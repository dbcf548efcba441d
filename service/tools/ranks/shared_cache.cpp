#include "service/tools/ranks/shared_cache.h"

#include <utility>

#include "ir/support/packing.h"

namespace feynjit::ranks {
namespace {

struct Answer {
  bool is_found = false;  ///< if a kernel is not, the rank that needs it is to compile it
  std::string content;
};

}  // namespace

enum class Kind : std::uint8_t { find, need, built, failed };

struct SharedCache::Note {
  Kind kind = Kind::find;
  std::string key, content;
};

SharedCache::SharedCache(Post& post) : post_(post) {
  post.set_handler(Topic::cache_request,
                   [this](int rank, const std::string& bytes) { keep_books(rank, unpacked<Note>(bytes)); });
}

std::optional<std::string> SharedCache::ask(const Note& note) {
  const std::scoped_lock lock(one_question_);
  post_.send(0, Topic::cache_request, packed(note));
  auto answer = unpacked<Answer>(post_.receive(0, Topic::cache_answer));
  return answer.is_found ? std::optional(std::move(answer.content)) : std::nullopt;
}

std::optional<std::string> SharedCache::find(const std::string& key) { return ask({Kind::find, key}); }

std::string SharedCache::build_once(const std::string& key, const std::function<std::string()>& build) {
  if (std::optional<std::string> content = ask({Kind::need, key})) return std::move(*content);
  try {
    std::string content = build();
    post_.send(0, Topic::cache_request, packed(Note{Kind::built, key, content}));
    return content;
  } catch (...) {
    post_.send(0, Topic::cache_request, packed(Note{Kind::failed, key}));
    throw;
  }
}

void SharedCache::answer(int rank, const std::optional<std::string>& content) {
  post_.send(rank, Topic::cache_answer, packed(Answer{content.has_value(), content.value_or("")}));
}

void SharedCache::keep_books(int rank, Note note) {
  Entry& entry = entries_[note.key];
  // Only once, so that all ranks get one answer even if the folder changes meanwhile.
  if (!std::exchange(entry.is_asked_for, true)) entry.content = jit::Cache().read(note.key);
  if (note.kind == Kind::find) return answer(rank, entry.content);
  if (note.kind == Kind::need) {
    entry.waiting.push_back(rank);
  } else {
    entry.is_being_built = false;  // after a failure the next rank tries, so that none waits for ever
    if (note.kind == Kind::built) entry.content = std::move(note.content);
  }
  for (; !entry.waiting.empty() && !entry.is_being_built; entry.waiting.pop_front()) {
    answer(entry.waiting.front(), entry.content);
    entry.is_being_built = !entry.content;
  }
}

}  // namespace feynjit::ranks
