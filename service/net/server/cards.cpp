#include "service/net/server/cards.h"

#include <algorithm>

#include "ir/cards/statements.h"
#include "ir/model/model_files.h"
#include "ir/support/text.h"
#include "service/net/http/refusal.h"
#include "service/net/protocol/fingerprint.h"

namespace feynjit::server {
namespace {

constexpr std::size_t most_card_bytes = 64 << 10, most_subprocesses = 20'000;
constexpr const char* card_name = "card";

bool is_plain_name(std::string_view name) {
  const auto is_plain = [](char c) {
    return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '-' ||
           c == '+' || c == '.';
  };
  return !name.starts_with('.') && std::ranges::all_of(name, is_plain);
}

/// A rough figure, which only has to bound their number.
std::size_t bytes_of(const Process& process) {
  const Model& model = process.model();
  return (1U << 20U) + (8U << 10U) * model.couplings.size() + (1U << 10U) * process.subprocesses().size();
}

}  // namespace

Cards::Cards(std::vector<std::filesystem::path> model_path, Workshop& workshop)
    : model_path_(model_folders(std::move(model_path))), workshop_(workshop) {}

ProcessCard Cards::parse(std::string_view text) const {
  if (text.size() > most_card_bytes)
    throw http::Refusal(http::faults::process_too_large, "a card may have {} bytes", most_card_bytes);
  // No other command opens a file.
  for (const Statement& statement : split_statements(text, card_name)) {
    std::string names = statement.arguments;
    if (adds_model(statement)) std::erase_if(names, [](char c) { return c == '=' || c == '~'; });
    if ((statement.command == "import" || adds_model(statement)) &&
        !std::ranges::all_of(split_words(names), is_plain_name))
      throw UserError(statement.where, "a client may import only the server's own models, and not by a path");
  }
  return parse_process_card(text, card_name, model_path_);
}

std::shared_ptr<const Card> Cards::share(ProcessCard card, bool split_orders) {
  const std::string fingerprint = protocol::fingerprint(card);
  // Models with the same tables may differ in the defaults of their inputs.
  const std::string key = fmt::format("{} {} {} {} {} {}", fingerprint, card.model->name, split_orders,
                                      card.diagrams_per_group.value_or(0), static_cast<int>(card.fusion),
                                      protocol::fingerprint(Parameters(card.model)));
  std::unique_lock lock(mutex_);
  std::erase_if(loaded_, [](const auto& entry) { return entry.second.expired(); });
  if (auto known = loaded_[key].lock()) return known;
  lock.unlock();

  std::vector<std::string> lines;
  for (const ProcessLine& line : card.lines) lines.push_back(line.text);
  Process process(std::move(card), {.backend = Backend::interpreter, .split_orders = split_orders});
  if (const std::size_t count = process.subprocesses().size(); count > most_subprocesses)
    throw http::Refusal(http::faults::process_too_large,
                        "the card has {} subprocesses, and a server takes {}; split it", count,
                        most_subprocesses);
  Reservation memory = workshop_.reserve(bytes_of(process));
  auto made = std::make_shared<const Card>(
      Card{fingerprint, key, std::move(lines), std::move(memory), std::move(process)});
  lock.lock();
  if (auto known = loaded_[key].lock()) return known;
  loaded_[key] = made;
  return made;
}

std::map<std::string, std::vector<std::string>> Cards::models() const {
  std::map<std::string, std::vector<std::string>> models;
  for (const std::string& name : ModelFiles::available(model_path_)) {
    const std::optional<ModelFiles> files = ModelFiles::find(name, model_path_);
    if (files && is_plain_name(name)) models[name] = files->restrictions();
  }
  return models;
}

}  // namespace feynjit::server
