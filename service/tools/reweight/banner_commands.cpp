#include "service/tools/reweight/banner_commands.h"

#include <algorithm>
#include <filesystem>
#include <span>

#include <spdlog/spdlog.h>

#include "ir/support/text.h"

namespace feynjit::reweight {
namespace {

/// The session may have imported models that it never used.
void drop_unused_imports(std::vector<Statement>& statements) {
  for (auto statement = statements.begin(); statement != statements.end();) {
    const auto next = std::find_if(statement + 1, statements.end(),
                                   [](const Statement& later) { return later.command != "set"; });
    const bool is_unused =
        statement->command == "import" && next != statements.end() && next->command == "import";
    statement = is_unused ? statements.erase(statement) : statement + 1;
  }
}

/// A banner names a model by its path on the machine that made the events. If that folder is not here, the
/// name alone is left, for the model path.
std::string without_foreign_folder(std::string_view name) {
  std::filesystem::path model(name);
  if (!model.has_filename()) model = model.parent_path();
  std::error_code error;
  if (!model.has_parent_path() || std::filesystem::exists(model.parent_path(), error))
    return std::string(name);
  return model.filename().string();
}

void tidy_import(Statement& statement) {
  std::vector<std::string_view> words = split_words(statement.arguments);
  const bool keeps_names = std::erase(words, "-modelname") + std::erase(words, "--modelname") > 0;
  std::erase(words, "--noprefix");
  if (words.size() < 2) return;
  if (words.size() > 2) {
    spdlog::warn("{}'{}' is ignored, as MadGraph ignored it: the events were made with the model {}",
                 statement.where.prefix(), fmt::join(std::span(words).subspan(2), " "), words[1]);
  }
  statement.arguments =
      fmt::format("{} {}{}", words[0], without_foreign_folder(words[1]), keeps_names ? " --modelname" : "");
}

void tidy_addition(Statement& statement) {
  const std::vector<std::string_view> words = split_words(statement.arguments);
  if (words.size() < 2) return;
  statement.arguments = fmt::format("{} {} {}", words[0], without_foreign_folder(words[1]),
                                    fmt::join(std::span(words).subspan(2), " "));
}

bool changes_no_weight(const Statement& statement) {
  // The banner's param card has the widths that came of it.
  if (statement.command == "compute_widths") return true;
  // MadGraph's own reweighting keeps t-channel widths too. What the second option removes has no events.
  const std::string option = lower_case(statement.arguments);
  return statement.command == "set" &&
         (option.starts_with("zerowidth_tchannel") || option.starts_with("ignore_six_quark_processes"));
}

}  // namespace

std::vector<Statement> banner_commands(const lhe::Header& header) {
  if (header.card("madspin")) {
    throw UserError({header.file},
                    "MadSpin has decayed these events, so they are not of the banner's process; reweight "
                    "before MadSpin, or give the whole decay chain with --process-card");
  }
  const auto text = header.card("mg5proccard");
  if (!text)
    throw UserError({header.file}, "the banner has no <MG5ProcCard>; give the process with --process-card");
  std::vector<Statement> statements = split_statements(*text, header.file);
  std::erase_if(statements, changes_no_weight);
  drop_unused_imports(statements);
  for (Statement& statement : statements) {
    if (statement.command == "import") tidy_import(statement);
    if (adds_model(statement)) tidy_addition(statement);
  }
  return statements;
}

}  // namespace feynjit::reweight
