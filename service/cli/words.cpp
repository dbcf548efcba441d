#include "service/cli/words.h"

#include "ir/support/text.h"

namespace feynjit::cli {

const Words<Verb>& verb_words() {
  static const Words<Verb> words{{{"eval", Verb::eval},
                                  {"generate", Verb::generate},
                                  {"reweight", Verb::reweight},
                                  {"info", Verb::info},
                                  {"check", Verb::check},
                                  {"widths", Verb::widths},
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
  static const Words<Column> words = [] {
    Words<Column> all;
    for (const OutputInfo& info : output_table())
      all.known.emplace_back(info.name, static_cast<Column>(info.id));
    // A column is one event's.
    all.known[static_cast<std::size_t>(Output::values)].first = "value";
    all.known[static_cast<std::size_t>(Output::errors)].first = "error";
    all.known.insert(all.known.end(), {{"tags", Column::tags},
                                       {"subprocess", Column::subprocess},
                                       {"momenta", Column::momenta},
                                       {"alpha_s", Column::alpha_s},
                                       {"channel", Column::channel},
                                       {"given_helicity", Column::given_helicity},
                                       {"rnd_helicity", Column::random_helicity},
                                       {"rnd_colour", Column::random_colour},
                                       {"rnd_diagram", Column::random_diagram}});
    return all;
  }();
  return words;
}

OutputSet outputs_for(const std::vector<Column>& columns) {
  OutputSet outputs;
  for (const Column column : columns) {
    if (column < Column::tags) outputs.add(static_cast<Output>(column));
    if (column == Column::tags) outputs.add(Output::colour);
  }
  return outputs;
}

std::vector<Column> parse_columns(std::string_view option, std::string_view word) {
  std::vector<Column> columns;
  for (const std::string_view item : split(word, ','))
    columns.push_back(column_words().parse(option, trim(item)));
  return columns;
}

}  // namespace feynjit::cli
