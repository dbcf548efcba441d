// The right-hand sides in a model's files.
#pragma once

#include "ir/model/python_lexer.h"
#include "ir/model/ufo_objects.h"

namespace feynjit {

/// Reads one expression, and adds the objects that it constructs to `objects`.
PythonValue read_python_value(PythonLexer& lexer, const UfoObjects::Scope& scope, UfoObjects& objects);

/// Throws the UserError for a next token that is beyond the reader.
[[noreturn]] void refuse_python(const PythonLexer& lexer);

}  // namespace feynjit
