#include "service/formats/lhe/event.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include "ir/support/text.h"
#include "service/formats/lhe/markup.h"

namespace feynjit::lhe {
namespace {

constexpr std::size_t fields_of_an_entry = 13;
constexpr int most_entries = 1000;

constexpr bool is_line_end(char c) { return c == '\n' || c == '\r'; }

/// Fortran writes D for E, and drops the letter before an exponent of three digits.
std::optional<double> parse_fortran(std::string_view word) {
  std::string spelling(word);
  const std::size_t sign = word.find_last_of("+-");
  if (sign != std::string_view::npos && sign > 0 && sign + 4 == word.size() && is_digit(word[sign - 1]))
    spelling.insert(sign, "e");
  return parse_double(spelling);
}

double real_or_nan(std::string_view word) { return parse_fortran(word).value_or(NAN); }

/// Reads an event's fields in one pass, without copying them.
class EventParser {
 public:
  EventParser(const Chunk& chunk, std::size_t index, Details* details = nullptr)
      : details_(details),
        place_(chunk.place(index)),
        begin_(chunk.text.data() + chunk.events[index].begin),
        end_(chunk.text.data() + chunk.events[index].end),
        next_(begin_) {}

  void parse(Event& event) {
    if (!start_line()) fail("it is empty");
    const int count = number<int>("number of particles");
    if (count < 1 || count > most_entries)
      fail(fmt::format("its number of particles is {}, and must be from 1 to {}", count, most_entries));
    event.process = number<int>("process number");
    event.weight = number<double>("weight");
    const std::string_view scale = word("scale"), alpha_qed = word("alpha_QED");
    if (details_ != nullptr) *details_ = {real_or_nan(scale), real_or_nan(alpha_qed)};
    event.alpha_s = number<double>("alpha_s");
    if (event.alpha_s > 1) {
      fail(
          fmt::format("its alpha_s (AQCDUP, the sixth number) is {}, and must be at most 1; correct it, or "
                      "write -1 for the "
                      "param card's",
                      event.alpha_s));
    }
    end_line();
    event.entries.clear();
    for (int done = 0; done < count; ++done) {
      if (!start_line()) fail(fmt::format("it announces {} particles, and has {}", count, done));
      event.entries.push_back(entry(count));
    }
    if (start_line() && is_at_entry()) fail(fmt::format("it announces {} particles, and has more", count));
    // A line has px py pz E, so this much px would be more than the energy.
    const auto starts_with_energy = [](const Entry& entry) {
      const auto& [last, first, second, third] = entry.momentum;
      return may_be_energy(first, {second, third, last});
    };
    if (std::ranges::all_of(event.entries, starts_with_energy)) {
      next_ = begin_;
      fail("the momenta look like E px py pz, but an event file has px py pz E; put the energy after pz");
    }
    if (details_ != nullptr) read_weights();
  }

 private:
  void read_weights() {
    const std::string_view rest(next_, end_);
    std::size_t position = 0;
    while (const auto tag = next_tag(rest, position)) {
      if (!tag->opens("wgt") || tag->is_empty) continue;
      const std::string_view content = rest.substr(tag->end, rest.find('<', tag->end) - tag->end);
      details_->weights.emplace_back(attribute(rest, *tag, "id"), real_or_nan(trim(content)));
    }
  }

  Entry entry(int count) {
    Entry entry;
    entry.pdg = number<int>("particle code");
    entry.status = number<int>("status");
    entry.mother = number<int>("first mother");
    if (entry.mother < 0 || entry.mother > count)
      fail(fmt::format("the mother {} is not one of its {} particles", entry.mother, count));
    const std::string_view last_mother = word("second mother"), colour = word("colour"),
                           anticolour = word("anticolour");
    entry.momentum[1] = number<double>("px");
    entry.momentum[2] = number<double>("py");
    entry.momentum[3] = number<double>("pz");
    entry.momentum[0] = number<double>("energy");
    const std::string_view mass = word("mass");
    word("lifetime");
    if (details_ != nullptr) {
      const auto whole = [](std::string_view text) { return parse_int(text).value_or(0); };
      details_->entries.push_back({whole(last_mother), whole(colour), whole(anticolour), real_or_nan(mass)});
    }
    const auto spin = number<double>("helicity");
    if (std::abs(spin) < Entry::unknown_helicity && spin == static_cast<int>(spin))
      entry.helicity = static_cast<int>(spin);
    end_line();
    return entry;
  }

  /// Skips blank lines and comments. False if no line of numbers follows.
  bool start_line() {
    while ((next_ = std::find_if_not(next_, end_, is_space)) != end_ && *next_ == '#')
      next_ = std::find_if(next_, end_, is_line_end);
    return next_ != end_ && *next_ != '<';
  }

  /// False if the line has no more fields.
  bool start_field() {
    while (next_ != end_ && (*next_ == ' ' || *next_ == '\t')) ++next_;
    return next_ != end_ && !is_line_end(*next_) && *next_ != '#' && *next_ != '<';
  }

  void end_line() {
    if (start_field()) fail(fmt::format("did not expect '{:.40}' at the end of the line", word("")));
  }

  /// Generators may add lines of their own after the particles.
  [[nodiscard]] bool is_at_entry() const {
    constexpr std::size_t longest_entry = 4096;
    const std::string_view line(next_, std::find_if(next_, end_, is_line_end));
    const auto words = split_words(line.substr(0, longest_entry));
    return words.size() == fields_of_an_entry && parse_int(words[0]) && parse_int(words[1]);
  }

  std::string_view word(const char* meaning) {
    if (!start_field()) fail(fmt::format("the line ends before its {}", meaning));
    const char* const first = next_;
    while (next_ != end_ && !is_space(*next_) && *next_ != '<') ++next_;
    return {first, next_};
  }

  template <class Number>
  Number number(const char* meaning) {
    Number value{};
    if (start_field()) {
      const auto [stop, error] = std::from_chars(next_ + (*next_ == '+' ? 1 : 0), end_, value);
      if (error == std::errc() && stop != end_ && is_space(*stop) && std::isfinite(value)) {
        next_ = stop;
        return value;
      }
    }
    const std::string_view text = word(meaning);
    if constexpr (std::is_integral_v<Number>) {
      if (const auto whole = parse_int(text)) return *whole;
      fail(fmt::format("the {} is '{:.40}', and must be a whole number", meaning, text));
    } else {
      if (const auto real = parse_fortran(text)) return *real;
      fail(fmt::format("the {} is '{:.40}', and must be a finite number", meaning, text));
    }
  }

  [[noreturn]] void fail(std::string_view cause) const {
    Location where = place_.location();
    const auto line_ends = std::max(std::count(begin_, next_, '\n'), std::count(begin_, next_, '\r'));
    if (where.line > 0) where.line += static_cast<int>(line_ends);
    throw UserError(where, "event {}: {}", place_.number, cause);
  }

  Details* details_;
  EventPlace place_;
  const char *begin_, *end_, *next_;
};

}  // namespace

void parse_in_full(const Chunk& chunk, std::size_t index, Event& event, Details& details) {
  EventParser(chunk, index, &details).parse(event);
}

void parse_events(const Chunk& chunk, std::vector<Event>& events, ThreadPool& pool) {
  constexpr std::size_t run = 256;
  events.resize(chunk.events.size());
  pool.for_each((events.size() + run - 1) / run, [&](std::size_t item, int /*thread*/) {
    for (std::size_t index = item * run; index < std::min(events.size(), (item + 1) * run); ++index)
      EventParser(chunk, index).parse(events[index]);
  });
}

}  // namespace feynjit::lhe
