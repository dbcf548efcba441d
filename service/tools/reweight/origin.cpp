#include "service/tools/reweight/origin.h"

#include <algorithm>

#include "ir/support/files.h"
#include "ir/support/text.h"

namespace feynjit::reweight {
namespace {

bool is_import(const Statement& statement) { return statement.command == "import"; }

/// A banner names a model by its path on the machine that made the events. If that folder is not here, the
/// name alone is left, for the model path.
void forget_foreign_folder(Statement& statement) {
  const std::vector<std::string_view> words = split_words(statement.arguments);
  if (!is_import(statement) || words.size() < 2) return;
  std::filesystem::path model(words[1]);
  if (!model.has_filename()) model = model.parent_path();
  std::error_code error;
  if (!model.has_parent_path() || std::filesystem::exists(model.parent_path(), error)) return;
  statement.arguments.replace(static_cast<std::size_t>(words[1].data() - statement.arguments.data()),
                              words[1].size(), model.filename().string());
}

/// A banner holds the whole session, also models that were imported and never used.
void drop_unused_imports(std::vector<Statement>& statements) {
  for (auto statement = statements.begin(); statement != statements.end();) {
    const auto next = std::find_if(statement + 1, statements.end(),
                                   [](const Statement& later) { return later.command != "set"; });
    const bool is_unused = is_import(*statement) && next != statements.end() && is_import(*next);
    statement = is_unused ? statements.erase(statement) : statement + 1;
  }
}

std::string banner_card(const lhe::Header& header) {
  if (header.card("madspin")) {
    throw UserError({header.file},
                    "MadSpin has decayed these events, so they are not of the banner's process; reweight "
                    "before MadSpin, or give the whole decay chain with --process-card");
  }
  if (const auto card = header.card("mg5proccard")) return *card;
  throw UserError({header.file}, "the banner has no <MG5ProcCard>; give the process with --process-card");
}

/// Each statement stands on its line, for messages.
std::string card_text(const std::vector<Statement>& statements) {
  std::string text;
  for (int line = 1; const Statement& statement : statements) {
    for (; line < statement.where.line; ++line) text += '\n';
    text += fmt::format("{} {};", statement.command, statement.arguments);
  }
  return text;
}

}  // namespace

Origin::Origin(const lhe::Header& header, Overrides overrides)
    : header_(header), overrides_(std::move(overrides)) {
  const auto& file = overrides_.process_card;
  card_name_ = file ? file->string() : header.file;
  statements_ = split_statements(file ? read_text_file(*file) : banner_card(header), card_name_);
  if (!file) {
    drop_unused_imports(statements_);
    std::ranges::for_each(statements_, forget_foreign_folder);
    // MadGraph writes this into every banner, and its own reweighting keeps the widths as ours does.
    std::erase_if(statements_, [](const Statement& statement) {
      return statement.command == "set" && statement.arguments.starts_with("zerowidth_tchannel");
    });
  }
}

std::string Origin::changed_card(const ProcessChange& change) const {
  std::vector<Statement> statements(statements_.begin(),
                                    std::ranges::find(statements_, "launch", &Statement::command));
  if (!change.model.empty()) {
    auto last = std::find_if(statements.rbegin(), statements.rend(), is_import);
    const Statement import{"import", "model " + change.model};
    if (last != statements.rend()) {
      *last = import;
    } else {
      statements.insert(statements.begin(), import);
    }
  }
  if (!change.lines.empty()) {
    std::erase_if(statements, [](const Statement& statement) {
      return statement.command == "generate" || statement.command == "add";
    });
  }
  for (const std::string& line : change.lines) statements.push_back({"add", "process " + line});
  for (Statement& statement : statements) statement.where = change.where;
  return card_text(statements);
}

ProcessCard Origin::process(const ProcessChange& change) const {
  const std::string& name = change.is_empty() ? card_name_ : change.where.file;
  std::vector<std::filesystem::path> folders = overrides_.model_path;
  for (const std::filesystem::path file : {name, card_name_}) folders.push_back(file.parent_path());
  return parse_process_card(change.is_empty() ? card_text(statements_) : changed_card(change), name, folders);
}

std::pair<std::string, std::string> Origin::param_text_and_name() const {
  if (const auto& file = overrides_.param_card) return {read_text_file(*file), file->string()};
  if (const auto text = header_.card("slha")) return {*text, header_.file};
  throw UserError({header_.file}, "the banner has no <slha>; give the events' parameters with --param-card");
}

Parameters Origin::parameters(const ProcessCard& card, bool is_other_model) const {
  Parameters parameters(card.model);
  const auto [text, name] = param_text_and_name();
  parameters.parse_card(text, name, {.is_record = true, .may_lack_inputs = is_other_model});
  return parameters;
}

SlhaCard Origin::param_card() const {
  const auto [text, name] = param_text_and_name();
  return {text, name};
}

}  // namespace feynjit::reweight
