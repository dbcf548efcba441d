#include "service/cli/words.h"

#include "ir/support/text.h"

namespace feynjit::cli {

const Words<Verb>& verb_words() {
  static const Words<Verb> words{{{"eval", Verb::eval},
                                  {"reweight", Verb::reweight},
                                  {"info", Verb::info},
                                  {"emit", Verb::emit},
                                  {"bench", Verb::bench},
                                  {"compile", Verb::compile}},
                                 {"tune", "draw", "check", "numbering", "serve", "cache"}};
  return words;
}

const Words<Column>& column_words() {
  static const Words<Column> words{{{"value", Column::value},
                                    {"momenta", Column::momenta},
                                    {"alpha_s", Column::alpha_s},
                                    {"orders", Column::orders},
                                    {"status", Column::status}},
                                   {"weighted", "helicity", "colour", "error"}};
  return words;
}

std::vector<Column> parse_columns(std::string_view option, std::string_view word) {
  std::vector<Column> columns;
  for (const std::string_view item : split(word, ','))
    columns.push_back(column_words().parse(option, trim(item)));
  return columns;
}

}  // namespace feynjit::cli
