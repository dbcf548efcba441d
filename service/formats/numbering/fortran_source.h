// The fixed-form Fortran that MadGraph writes, as far as its tables need.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "ir/model/fortran_syntax.h"

namespace feynjit {

class FortranSource {
 public:
  explicit FortranSource(const std::filesystem::path& file);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::vector<CompactStatement>& statements() const { return statements_; }
  /// The value that a PARAMETER statement gives to a whole-number constant, named in lower case.
  [[nodiscard]] int constant(std::string_view name) const;

 private:
  std::string name_;
  std::vector<CompactStatement> statements_;
};

/// What the DATA statements of a file put into one array of whole numbers or logicals (0 and 1).
class FortranArray {
 public:
  using Subscripts = std::vector<int>;
  /// The values along an implied loop, or a single one.
  struct Row {
    std::vector<int> values;
    Location where;
  };

  FortranArray(const FortranSource& source, std::string_view name);

  /// `subscripts` leave out the loop's variable: (2, 5) for `DATA (A(2,I,5),I=1,3)/.../`.
  [[nodiscard]] bool has(const Subscripts& subscripts) const { return rows_.contains(subscripts); }
  /// Throws UserError unless the row is there and has `length` values.
  [[nodiscard]] const Row& row(const Subscripts& subscripts, std::size_t length) const;

 private:
  std::string file_, name_;
  std::map<Subscripts, Row> rows_;
};

}  // namespace feynjit
