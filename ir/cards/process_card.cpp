#include "ir/cards/process_card.h"

#include <algorithm>
#include <utility>

#include <spdlog/spdlog.h>

#include "ir/cards/card_options.h"
#include "ir/cards/launch_section.h"
#include "ir/cards/process_parser.h"
#include "ir/model/load_model.h"
#include "ir/model/model_files.h"
#include "ir/support/files.h"
#include "ir/support/text.h"

namespace feynjit {
namespace {

using Folders = std::vector<std::filesystem::path>;

constexpr std::size_t max_processes = 1000;
constexpr int max_imports = 20;

/// Commands that only write, show or install something. A shell command is never run.
bool is_skipped(std::string_view command) {
  constexpr std::string_view commands =
      "check convert display draw help history install open output save shell tutorial";
  return command.starts_with('!') || std::ranges::count(split_words(commands), command) > 0;
}

class CardReader {
 public:
  explicit CardReader(Folders folders) { request_.folders = std::move(folders); }

  ProcessCard read(std::string_view text, const std::string& name, AfterLaunch use, Processes need) && {
    const std::vector<Statement> statements = split_statements(text, name);
    const auto end = std::ranges::find_if(statements, [](const Statement& statement) {
      return statement.command == "launch" || statement.command == "quit" || statement.command == "exit";
    });
    // Such a card usually imports a model for loops too, and this is the more useful error.
    for (const Statement& statement : std::span(statements.begin(), end))
      if (statement.command == "generate" || statement.command == "add")
        refuse_loops(statement.arguments, statement.where);
    for (const Statement& statement : std::span(statements.begin(), end)) execute(statement);
    if (need == Processes::optional && !model_) load({name});
    if (need == Processes::required && lines_.empty())
      throw UserError({name, statements.empty() ? 1 : statements.back().where.line},
                      "the card has no process; add a line such as 'generate g g > t t~'");
    ProcessCard card{model_, std::move(lines_), options_.diagrams_per_group, options_.fusion,
                     std::string(text)};
    if (end != statements.end() && end->command == "launch") card.launch.assign(end, statements.end());
    warn_about_launch_section(card, use);
    return card;
  }

 private:
  void execute(Statement statement) {
    const std::string command = statement.command;
    if (command == "import" || command == "add") {
      const std::string object = take_keyword(statement);
      if (command == "import" && object == "model") return import_model(statement);
      if (command == "add" && object == "process") return add_process(statement);
      if (command == "add" && object == "model") return add_model(statement);
      throw UserError(statement.where,
                      "'{} {}' is not supported; only 'import model', 'add model' and 'add process' are",
                      command, object);
    }
    if (command == "generate") {
      discard_processes(statement);
      add_process(statement);
    } else if (command == "define") {
      require_ascii(statement);
      names(statement.where).define(statement.arguments, statement.where);
    } else if (command == "set") {
      set_option(statement);
    } else if (command == "compute_widths") {
      spdlog::warn("{}'compute_widths' is skipped; make the widths Auto in the param card, or with --set",
                   statement.where.prefix());
    } else if (!is_skipped(command)) {
      throw UserError(
          statement.where, "the command '{}' is not supported{}", command,
          suggestion(command, {"generate", "define", "import", "add", "set", "output", "launch"}));
    }
  }

  void discard_processes(const Statement& statement) {
    if (lines_.empty()) return;
    spdlog::warn("{}'{}' discards the processes before it, as in MadGraph; 'add process' would keep them",
                 statement.where.prefix(), statement.command);
    lines_.clear();
  }

  void load(const Location& where) {
    if (++imports_ > max_imports)
      throw UserError(where, "the card loads a model more than {} times, which is the limit", max_imports);
    request_.where = where;
    request_.complex_mass_scheme = options_.complex_mass_scheme;
    model_ = load_model(request_);
    names_.use_model(model_);
  }

  /// A card that has imported nothing uses the default model.
  Multiparticles& names(const Location& where) {
    if (!model_) load(where);
    return names_;
  }

  void import_model(const Statement& statement) {
    std::vector<std::string_view> words = split_words(statement.arguments);
    request_.keep_names = std::erase(words, "-modelname") + std::erase(words, "--modelname") > 0;
    std::erase(words, "--noprefix");
    if (words.empty()) throw UserError(statement.where, "'import model' needs the model's name");
    // Whoever ran the card in MadGraph may have had the default restriction, so this is not guessed.
    if (words.size() > 1 && words[1].starts_with('-') && !words[1].starts_with("--"))
      throw UserError(statement.where,
                      "a restriction follows the model's name without a space; write 'import model {}{}', or "
                      "remove '{}' for the default one",
                      words[0], fmt::join(words.begin() + 1, words.end(), ""),
                      fmt::join(words.begin() + 1, words.end(), " "));
    if (words.size() > 1)
      throw UserError(statement.where, "did not expect '{}' after the model's name", words[1]);
    discard_processes(statement);
    request_.name = words[0];
    request_.additions.clear();
    load(statement.where);
  }

  /// MadGraph's options only say where it keeps the merged files.
  void add_model(const Statement& statement) {
    std::vector<std::string_view> words = split_words(statement.arguments);
    std::erase_if(words, [](std::string_view word) {
      return word == "--recreate" || word == "--keep_decay" || word.starts_with("--output=");
    });
    if (words.empty()) throw UserError(statement.where, "'add model' needs the model's name");
    ModelRequest::Addition addition{.name = std::string(words[0]), .where = statement.where};
    for (const std::string_view word : std::span(words).subspan(1)) {
      const std::vector<std::string_view> names = split(word, '=');
      if (names.size() != 2 || word.starts_with('-'))
        throw UserError(statement.where,
                        "did not expect '{}' after the model's name; NEW=OLD identifies two particles", word);
      addition.identified[std::string(names[0])] = names[1];
    }
    discard_processes({"add model", "", statement.where});
    request_.additions.push_back(std::move(addition));
    load(statement.where);
  }

  void add_process(const Statement& statement) {
    if (lines_.size() == max_processes)
      throw UserError(
          statement.where,
          "the card has more than {} processes, which is the limit; use multiparticles, or split it",
          max_processes);
    require_ascii(statement);
    std::vector<std::string_view> words = split_words(statement.arguments);
    std::erase(words, "--no_warning=duplicate");
    for (const std::string_view word : words)
      if (word.starts_with("--")) throw UserError(statement.where, "the option '{}' is not supported", word);
    ProcessLine line = parse_process(fmt::format("{}", fmt::join(words, " ")), names(statement.where),
                                     static_cast<int>(lines_.size()) + 1, statement.where);
    if (!lines_.empty() && lines_[0].incoming.size() != line.incoming.size())
      throw UserError(statement.where, "a card cannot mix decays and collisions; give '{}' a card of its own",
                      line.text);
    lines_.push_back(std::move(line));
  }

  void set_option(const Statement& statement) {
    if (!apply_option(statement, options_)) {
      if (const auto parameter = parameter_set_by(statement, names(statement.where).model()))
        throw UserError(statement.where, "{} is a parameter of the model; give it in a param card",
                        *parameter);
      spdlog::warn("{}skipped the unknown option in 'set {}'", statement.where.prefix(), statement.arguments);
    }
    if (!model_ || model_->complex_mass_scheme == options_.complex_mass_scheme) return;
    if (!lines_.empty())
      throw UserError(statement.where,
                      "'set complex_mass_scheme' imports the model anew; move it before 'generate'");
    load(statement.where);
  }

  ModelRequest request_;
  int imports_ = 0;
  CardOptions options_;
  std::shared_ptr<const Model> model_;
  Multiparticles names_;
  std::vector<ProcessLine> lines_;
};

}  // namespace

ProcessCard read_process_card(const std::filesystem::path& file, const Folders& model_path, AfterLaunch use,
                              Processes need) {
  Folders folders = model_folders(model_path);
  folders.push_back(file.parent_path());
  return CardReader(std::move(folders))
      .read(read_text_file(file, largest_process_card), file.string(), use, need);
}

ProcessCard parse_process_card(std::string_view text, const std::string& name, const Folders& model_path,
                               AfterLaunch use, Processes need) {
  return CardReader(model_folders(model_path)).read(text, name, use, need);
}

}  // namespace feynjit
