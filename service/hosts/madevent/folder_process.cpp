#include "service/hosts/madevent/folder_process.h"

#include <algorithm>

#include <fmt/format.h>

#include "ir/cards/card_options.h"
#include "ir/support/files.h"
#include "ir/support/text.h"
#include "service/engine/process_numbering.h"

namespace feynjit {
namespace {

namespace fs = std::filesystem;

bool has_subject(Statement statement, std::string_view command, std::string_view keyword) {
  return statement.command == command && take_keyword(statement) == keyword;
}

/// MadGraph copies the model into the folder, with the restriction that it used as the default one.
bool import_copy(std::vector<Statement>& statements, const fs::path& copy) {
  const auto last = std::find_if(statements.rbegin(), statements.rend(), [](const Statement& statement) {
    return has_subject(statement, "import", "model");
  });
  if (last == statements.rend()) return false;
  const bool keeps_names = std::ranges::any_of(split_words(last->arguments), [](std::string_view word) {
    return word == "-modelname" || word == "--modelname";
  });
  last->arguments = fmt::format("model {}{}", copy.filename().string(), keeps_names ? " --modelname" : "");
  // The copy is the merged model.
  std::erase_if(statements, adds_model);
  return true;
}

/// The 2 of "P2_gg_ttxg", which is the @2 of its process line.
std::optional<int> tag_of(const fs::path& directory) {
  const std::string name = fs::canonical(directory).filename().string();
  return name.starts_with('P') ? parse_int(name.substr(1, name.find('_') - 1)) : std::nullopt;
}

}  // namespace

fs::path folder_of(const fs::path& directory) { return fs::canonical(directory).parent_path().parent_path(); }

FolderCard::FolderCard(const fs::path& folder, std::vector<fs::path> folders)
    : file(folder / "Cards" / "proc_card_mg5.dat"), model_path(std::move(folders)) {
  std::vector<Statement> statements = split_statements(read_text_file(file), file.string());
  // The matrix element says what became of this option.
  take_t_channel_setting(statements);
  const fs::path copy = folder / home_of_copy / "ufomodel";
  std::error_code error;
  imports_copy =
      model_path.empty() && fs::exists(copy / "vertices.py", error) && import_copy(statements, copy);
  if (imports_copy) model_path = {copy.parent_path()};
  text = join_statements(statements);
}

std::size_t adopt_numbering(Process& process, const MadEventSubprocess& theirs) {
  const Location& directory = theirs.numbering.where;
  const std::vector<SubprocessInfo>& ours = process.subprocesses();
  std::vector<std::size_t> found;
  for (std::size_t index = 0; index < ours.size(); ++index)
    if (leg_codes(process, index) == theirs.particles) found.push_back(index);
  if (found.empty())
    throw UserError(directory, "the folder's process card has no subprocess with the particles {}",
                    fmt::join(theirs.particles, " "));
  if (found.size() > 1) {
    const std::string name = ours[found.front()].name;
    const std::optional<int> tag = tag_of(directory.file);
    std::erase_if(found, [&](std::size_t index) { return ours[index].tag != tag; });
    if (found.size() != 1)
      throw UserError(directory,
                      "several lines of the folder's process card give {}; tag each with an @N of its own, "
                      "and generate the folder again",
                      name);
  }
  process.set_numbering(found.front(), theirs.numbering);
  return found.front();
}

}  // namespace feynjit
