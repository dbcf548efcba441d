// Makes the caches of all ranks act as one, whether or not they share a folder.
#pragma once

#include <map>
#include <mutex>

#include "jit/cache.h"
#include "service/tools/ranks/post.h"

namespace feynjit::ranks {

/// The first rank keeps the books. It answers from its own folder if it can, and otherwise lets the first
/// that asks for a kernel compile it, while the others wait. A key holds the kind of hardware.
class SharedCache final : public jit::CachePeers {
 public:
  /// The post must not have started.
  explicit SharedCache(Post& post);

  std::optional<std::string> find(const std::string& key) override;
  std::string build_once(const std::string& key, const std::function<std::string()>& build) override;

 private:
  struct Note;
  struct Entry {
    bool is_asked_for = false, is_being_built = false;
    std::optional<std::string> content;
    std::deque<int> waiting;
  };

  std::optional<std::string> ask(const Note& note);
  void keep_books(int rank, Note note);
  void answer(int rank, const std::optional<std::string>& content);

  Post& post_;
  std::mutex one_question_;
  std::map<std::string, Entry> entries_;  ///< the post's thread alone uses them
};

}  // namespace feynjit::ranks
