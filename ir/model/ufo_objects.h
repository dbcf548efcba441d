// Reads a model's Python files as data: assignments, literals and constructor calls. No code is run.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <unordered_map>

#include "ir/model/model_files.h"
#include "ir/model/python_value.h"

namespace feynjit {

/// Owns every object that the files construct, and all that their values refer to.
class UfoObjects {
 public:
  using Scope = std::unordered_map<std::string_view, PythonValue>;

  /// Throws UserError at a statement that could change the tables and is more than data, such as a loop.
  explicit UfoObjects(ModelFiles files);

  /// In the order of their construction.
  [[nodiscard]] std::vector<const UfoObject*> all(std::string_view type) const;

  /// A module's variables, read on first use. Null for one that is missing or holds nothing for tree level.
  const Scope* module(std::string_view name);
  std::string_view keep(std::string text, const Location& where);
  std::span<const PythonValue> keep(std::vector<PythonValue> items, const Location& where);
  UfoObject& keep(UfoObject object);

 private:
  void charge(std::size_t bytes, const Location& where);

  ModelFiles files_;
  std::map<std::string, Scope> modules_;
  std::deque<std::string> texts_;
  std::deque<std::vector<PythonValue>> lists_;
  std::deque<UfoObject> objects_;
  std::size_t bytes_ = 0;
};

}  // namespace feynjit
