// A program as source text: the parts that schedules have in common. No name from a card or a model appears
// in it, and no parameter's value unless they are frozen.
#pragma once

#include <string>

#include <fmt/format.h>

#include "kernels/emit/kernel_shape.h"
#include "kernels/emit/print_code.h"

namespace feynjit {

/// Writes the struct `Kernel`, which the templates of kernels/runtime take.
class KernelText {
 public:
  /// Includes that header of the runtime, and begins the struct with its types and the normalisation.
  KernelText(const Program& program, const KernelShape& shape, std::string_view header);

  template <class... Args>
  void line(fmt::format_string<Args...> format, Args&&... args) {
    fmt::format_to(std::back_inserter(text_), format, std::forward<Args>(args)...);
    text_ += '\n';
  }
  void function(std::string_view name, std::string_view parameters, const Code& code, const CodeStyle& style);
  /// The colour sum of one column, of which a page has so many.
  void column_sum(const Code& code, int columns);
  /// The sizes and the routines that the program's tables refer to.
  void tables();
  /// Ends the struct. `body` is that of the entry, whose argument is `job`.
  std::string with_entry(std::string_view body) &&;

 private:
  struct Family;

  void types();
  void rounding();
  void parameters();
  void table_constants();
  void family(const Family& family);

  const Program& program_;
  const KernelShape& shape_;
  std::string text_;
};

}  // namespace feynjit
