#include "service/cli/words.h"

#include "ir/support/text.h"

namespace feynjit::cli {

const Words<Verb>& verb_words() {
  static const Words<Verb> words{{{"eval", Verb::eval},
                                  {"reweight", Verb::reweight},
                                  {"info", Verb::info},
                                  {"check", Verb::check},
                                  {"draw", Verb::draw},
                                  {"umami", Verb::umami},
                                  {"serve", Verb::serve},
                                  {"emit", Verb::emit},
                                  {"bench", Verb::bench},
                                  {"tune", Verb::tune},
                                  {"compile", Verb::compile},
                                  {"cache", Verb::cache},
                                  {"numbering", Verb::numbering},
                                  {"madevent", Verb::madevent}}};
  return words;
}

const Words<Column>& column_words() {
  static const Words<Column> words{{{"value", Column::value},
                                    {"status", Column::status},
                                    {"orders", Column::orders},
                                    {"error", Column::error},
                                    {"weighted", Column::weighted},
                                    {"helicity", Column::helicity},
                                    {"colour", Column::colour},
                                    {"tags", Column::tags},
                                    {"diagram", Column::diagram},
                                    {"at_helicity", Column::at_helicity},
                                    {"shares", Column::shares},
                                    {"helicity_values", Column::helicity_values},
                                    {"amplitudes", Column::amplitudes},
                                    {"momenta", Column::momenta},
                                    {"alpha_s", Column::alpha_s},
                                    {"channel", Column::channel},
                                    {"given_helicity", Column::given_helicity},
                                    {"rnd_helicity", Column::random_helicity},
                                    {"rnd_colour", Column::random_colour},
                                    {"rnd_diagram", Column::random_diagram}}};
  return words;
}

std::vector<Column> parse_columns(std::string_view option, std::string_view word) {
  std::vector<Column> columns;
  for (const std::string_view item : split(word, ','))
    columns.push_back(column_words().parse(option, trim(item)));
  return columns;
}

}  // namespace feynjit::cli
