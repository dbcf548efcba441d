// Process cards: what a client's may contain, and one copy of each.
#pragma once

#include <map>

#include "service/net/server/workshop.h"

namespace feynjit::server {

struct Card {
  std::string fingerprint, key;
  std::vector<std::string> lines;
  Reservation memory;
  Process process;  ///< it never runs: others are made from it
};

class Cards {
 public:
  Cards(std::vector<std::filesystem::path> model_path, Workshop& workshop);

  /// Throws UserError if the text names a model by anything but a plain name.
  [[nodiscard]] ProcessCard parse(std::string_view text) const;
  /// Finds its subprocesses, unless an equal card is loaded.
  std::shared_ptr<const Card> share(ProcessCard card, bool split_orders);

  /// With their restrictions.
  [[nodiscard]] std::map<std::string, std::vector<std::string>> models() const;

 private:
  std::vector<std::filesystem::path> model_path_;
  Workshop& workshop_;
  std::mutex mutex_;
  std::map<std::string, std::weak_ptr<const Card>> loaded_;
};

}  // namespace feynjit::server
