#include "ir/model/ufo_objects.h"

#include <algorithm>

#include <fmt/format.h>

#include "ir/model/python_literals.h"
#include "ir/support/text.h"

namespace feynjit {
namespace {

using Token = PythonToken::Kind;

/// Counterterms, decay tables and the format's own classes say nothing about tree-level vertices.
bool is_ignored_module(std::string_view name) {
  return name.starts_with("CT_") || name == "object_library" || name == "decays" ||
         name == "write_param_card" || name == "build_restrict";
}

bool is_ignored_field(std::string_view name) {
  return name == "counterterm" || name == "loop_particles" || name == "partial_widths";
}

class ModuleReader {
 public:
  ModuleReader(std::string_view text, const std::string& path, UfoObjects::Scope& scope, UfoObjects& objects)
      : lexer_(text, PythonLexer::Mode::file, {path}), scope_(scope), objects_(objects) {}

  void read() {
    while (lexer_.peek().kind != Token::end)
      if (!lexer_.accept("\n") && !lexer_.accept(";")) statement();
  }

 private:
  [[nodiscard]] bool at_statement_end() const {
    return lexer_.peek().kind == Token::end || lexer_.peek().is("\n") || lexer_.peek().is(";");
  }

  void skip_line() {
    while (lexer_.peek().kind != Token::end && !lexer_.accept("\n")) lexer_.take();
  }

  void skip_block() {
    const int indent = lexer_.peek().column;
    do skip_line();
    while (lexer_.peek().kind != Token::end && (lexer_.peek().is("\n") || lexer_.peek().column > indent));
  }

  void statement() {
    const PythonToken first = lexer_.peek();
    const PythonToken second = lexer_.peek_second();
    if ((first.is("try") || first.is("else") || first.is("finally")) && second.is(":")) {
      // Models wrap optional imports in `try`. Nothing fails here, so the body counts and the handler does
      // not.
      lexer_.take();
      lexer_.take();
    } else if (first.is("except") || first.is("def") || first.is("class") ||
               (first.is("if") && second.is("__name__"))) {
      skip_block();
    } else if (first.is("pass") || first.is("print") ||
               (second.is(".") && (first.is("sys") || first.is("logging")))) {
      skip_line();
    } else {
      simple_statement(first, second);
      if (!at_statement_end()) refuse_python(lexer_);
    }
  }

  void simple_statement(const PythonToken& first, const PythonToken& second) {
    for (const std::string_view keyword : {"if", "elif", "for", "while", "with", "del", "exec", "raise"})
      if (first.is(keyword)) refuse_python(lexer_);
    if (lexer_.accept("import")) return import_modules();
    if (lexer_.accept("from")) return import_names();
    if (first.kind == Token::name && second.is("=")) return assign();
    if (first.kind == Token::name && second.is(".") && assign_field()) return;
    const Location where = lexer_.where();
    if (const PythonValue value = read_value();
        value.kind == PythonValue::Kind::unknown && at_statement_end())
      throw UserError(where, "cannot tell what '{}' does; a model's code is never run", value.text);
  }

  PythonValue read_value() { return read_python_value(lexer_, scope_, objects_); }

  std::string_view name() {
    if (lexer_.peek().kind != Token::name) refuse_python(lexer_);
    return lexer_.take().text;
  }

  void assign() {
    std::vector<std::string_view> targets;
    while (lexer_.peek().kind == Token::name && lexer_.peek_second().is("=")) {
      targets.push_back(name());
      lexer_.take();
    }
    const PythonValue value = read_value();
    for (const std::string_view target : targets) scope_[target] = value;
  }

  /// `t.width = ...` or `Param.MB.value = ...`. False, with nothing taken, for any other statement.
  bool assign_field() {
    PythonLexer ahead = lexer_;
    std::vector<std::string_view> path;
    do path.push_back(ahead.take().text);
    while (ahead.accept(".") && ahead.peek().kind == Token::name);
    if (std::ranges::any_of(std::span(path).subspan(1), is_ignored_field)) {
      while (!at_statement_end()) lexer_.take();
      return true;
    }
    UfoObject* owner = find_object(std::span(path).first(path.size() - 1));
    if (owner == nullptr || !ahead.accept("=")) return false;
    lexer_ = ahead;
    owner->set(path.back(), read_value());
    return true;
  }

  /// Null unless the names lead through modules to an object.
  UfoObject* find_object(std::span<const std::string_view> path) {
    const UfoObjects::Scope* scope = &scope_;
    UfoObject* object = nullptr;
    for (const std::string_view step : path) {
      if (scope == nullptr || !scope->contains(step)) return nullptr;
      const PythonValue value = scope->at(step);
      object = value.object;
      scope = value.kind == PythonValue::Kind::module ? objects_.module(value.text) : nullptr;
    }
    return object;
  }

  /// The last part of `a.b.c`; empty for the `.` of `from . import x`.
  std::string_view module_name() {
    std::string_view last;
    do {
      if (lexer_.peek().kind == Token::name && !lexer_.peek().is("import")) last = name();
    } while (lexer_.accept("."));
    return last;
  }

  PythonValue import_module(std::string_view module) {
    objects_.module(module);
    return {.kind = PythonValue::Kind::module, .text = module};
  }

  void import_modules() {
    do {
      const std::string_view module = module_name();
      scope_[lexer_.accept("as") ? name() : module] = import_module(module);
    } while (lexer_.accept(","));
  }

  void import_names() {
    const UfoObjects::Scope* source = objects_.module(module_name());
    if (!lexer_.accept("import")) refuse_python(lexer_);
    if (lexer_.accept("*")) {
      if (source != nullptr)
        for (const auto& [variable, value] : *source) scope_[variable] = value;
      return;
    }
    const bool bracketed = lexer_.accept("(");
    do {
      if (lexer_.peek().is(")")) break;
      const std::string_view imported = name();
      const std::string_view alias = lexer_.accept("as") ? name() : imported;
      scope_[alias] =
          source != nullptr && source->contains(imported) ? source->at(imported) : import_module(imported);
    } while (lexer_.accept(","));
    if (bracketed && !lexer_.accept(")")) refuse_python(lexer_);
  }

  PythonLexer lexer_;
  UfoObjects::Scope& scope_;
  UfoObjects& objects_;
};

}  // namespace

UfoObjects::UfoObjects(ModelFiles files) : files_(std::move(files)) {
  for (const std::string name : {"parameters", "particles", "lorentz", "couplings", "vertices"})
    if (module(name) == nullptr) throw UserError({files_.path(name + ".py")}, "the model lacks this file");
  for (const char* name : {"function_library", "coupling_orders", "propagators", "form_factors", "running"})
    module(name);
}

std::vector<const UfoObject*> UfoObjects::all(std::string_view type) const {
  std::vector<const UfoObject*> found;
  for (const UfoObject& object : objects_)
    if (object.type == type) found.push_back(&object);
  return found;
}

const UfoObjects::Scope* UfoObjects::module(std::string_view name) {
  constexpr std::size_t max_modules = 100;
  const std::string file = std::string(name) + ".py";
  if (const auto known = modules_.find(file); known != modules_.end()) return &known->second;
  if (is_ignored_module(name) || !files_.has(file)) return nullptr;
  const Location where{files_.path(file)};
  if (modules_.size() >= max_modules) throw UserError(where, "the model has more than {} files", max_modules);
  const std::string_view text =
      keep(fmt::format("{}\n", fmt::join(split_lines(files_.read(file)), "\n")), where);
  Scope& scope = modules_[file];
  ModuleReader(text, where.file, scope, *this).read();
  return &scope;
}

void UfoObjects::charge(std::size_t bytes, const Location& where) {
  constexpr std::size_t max_mebibytes = 512;
  bytes_ += bytes;
  if (bytes_ > max_mebibytes << 20)
    throw UserError(where, "the model's tables are larger than the limit of {} MiB", max_mebibytes);
}

std::string_view UfoObjects::keep(std::string text, const Location& where) {
  charge(text.size(), where);
  return texts_.emplace_back(std::move(text));
}

std::span<const PythonValue> UfoObjects::keep(std::vector<PythonValue> items, const Location& where) {
  charge(items.size() * sizeof(PythonValue), where);
  return lists_.emplace_back(std::move(items));
}

UfoObject& UfoObjects::keep(UfoObject object) {
  charge(object.fields.size() * sizeof(PythonValue), object.where);
  return objects_.emplace_back(std::move(object));
}

}  // namespace feynjit
