#include "service/tools/reweight/origin.h"

#include <algorithm>

#include "ir/cards/statements.h"
#include "ir/model/model_files.h"
#include "ir/support/files.h"
#include "service/tools/reweight/banner_commands.h"
#include "service/tools/reweight/nlo_lines.h"

namespace feynjit::reweight {

Origin::Origin(const lhe::Header& header, Overrides overrides, bool accepts_nlo)
    : header_(header), overrides_(std::move(overrides)), accepts_nlo_(accepts_nlo) {
  const std::optional<CardText>& given = overrides_.process_card;
  card_name_ = given ? given->name : header.file;
  statements_ = given ? split_statements(given->text, card_name_) : banner_commands(header);
  // What the run has set after `launch` is in the events' param card.
  const auto ends_card = [](const Statement& statement) {
    return statement.command == "launch" || statement.command == "quit" || statement.command == "exit";
  };
  statements_.erase(std::ranges::find_if(statements_, ends_card), statements_.end());
}

std::vector<Statement> Origin::changed_statements(const ProcessChange& change) const {
  std::vector<Statement> statements = statements_;
  if (change.is_empty()) return statements;
  if (!change.model.empty()) {
    std::erase_if(statements, adds_model);
    auto last = std::find_if(statements.rbegin(), statements.rend(),
                             [](const Statement& statement) { return statement.command == "import"; });
    const Statement import{"import", "model " + change.model};
    if (last != statements.rend()) {
      *last = import;
    } else {
      statements.insert(statements.begin(), import);
    }
  }
  if (!change.lines.empty()) {
    std::erase_if(statements, [](const Statement& statement) {
      return statement.command == "generate" || (statement.command == "add" && !adds_model(statement));
    });
  }
  for (const std::string& line : change.lines) statements.push_back({"add", "process " + line});
  for (Statement& statement : statements) statement.where = change.where;
  return statements;
}

TreeProcess Origin::process(const ProcessChange& change) const {
  const std::string& name = change.is_empty() ? card_name_ : change.where.file;
  std::vector<std::filesystem::path> folders = model_folders(overrides_.model_path);
  for (const std::filesystem::path file : {name, card_name_, header_.file})
    folders.push_back(file.parent_path());
  std::vector<Statement> statements = changed_statements(change);
  const std::vector<NloLine> nlo_lines = remove_corrections(statements);
  if (!nlo_lines.empty() && !accepts_nlo_) {
    throw UserError(nlo_lines[0].where,
                    "this process is of next-to-leading order, and loops are not supported; for ratios of "
                    "tree-level values, begin a reweight card with `change mode LO`");
  }
  const std::string text = join_statements(statements);
  ProcessCard card = parse_process_card(text, name, folders);
  if (nlo_lines.empty()) return {std::move(card)};
  return {parse_process_card(text + join_statements(real_emissions(card, nlo_lines)), name, folders), true};
}

CardText Origin::param_card() const {
  if (const auto& file = overrides_.param_card)
    return {read_text_file(*file, largest_param_card), file->string()};
  if (const auto text = header_.card("slha")) return {*text, header_.file};
  throw UserError({header_.file}, "the banner has no <slha>; give the events' parameters with --param-card");
}

Parameters Origin::parameters(const ProcessCard& card, const ProcessChange& change) const {
  // Only the banner's two cards are known to have run together. Another pair may be a mistake.
  const bool is_banner = !overrides_.param_card && !overrides_.process_card;
  const bool is_new_model = !change.model.empty();
  const CardText given = param_card();
  Parameters parameters(card.model);
  parameters.parse_card(given.text, given.name,
                        {.is_record = is_banner || is_new_model, .may_lack_inputs = is_new_model});
  return parameters;
}

}  // namespace feynjit::reweight
