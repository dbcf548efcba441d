#include "service/cli/event_source.h"

#include <algorithm>

#include "service/cli/setup.h"
#include "service/cli/subprocess_choice.h"

namespace feynjit::cli {

EventSource::EventSource(const Request& request, Process& process) : process_(process), choices_(request) {
  for (std::size_t index = 0; index < process.subprocesses().size(); ++index) {
    legs_.push_back(external_masses(process, index));
  }
  if (request.events && !request.subprocess && legs_.size() > 1) {
    if (table_.emplace(*request.events, std::nullopt, request.event_parameters).has_subprocess()) {
      choices_.check_table(*table_);
      return;
    }
  }
  const std::size_t chosen = choose_one(request, process);
  subprocess_ = chosen;
  if (request.events) {
    choices_.check_table(
        table_.emplace(*request.events, legs_[chosen].masses.size(), request.event_parameters));
  } else {
    undrawn_ = random_events_for(request, process, chosen);
    undrawn_.count = request.random.value_or(0);
  }
}

bool EventSource::read(EventChunk& chunk, std::size_t limit) {
  if (table_) {
    table_->read(chunk, limit);
    for (std::size_t row = 0; row < chunk.count; ++row) {
      check_subprocess(chunk, row);
      choices_.check_event(chunk, row, place(chunk, row));
    }
  } else {
    draw(chunk, limit);
  }
  return chunk.count > 0;
}

EventPlace EventSource::place(const EventChunk& chunk, std::size_t row) const {
  const std::uint64_t number = chunk.first + row + 1;
  return table_ ? EventPlace{table_->name(), chunk.lines[row], number} : EventPlace{.number = number};
}

void EventSource::draw(EventChunk& chunk, std::size_t limit) {
  const std::size_t subprocess = subprocess_.value_or(0);
  RandomEvents next = undrawn_;
  next.count = std::min(limit, undrawn_.count);
  undrawn_.count -= next.count;
  undrawn_.first += next.count;

  chunk.first = next.first;
  chunk.count = next.count;
  chunk.momenta.resize(4 * legs_[subprocess].masses.size() * next.count);
  chunk.alpha_s.resize(next.count);
  if (next.count == 0) return;
  process_.random_events(subprocess, next, Memory::host, chunk.momenta.data(), chunk.alpha_s.data());
  choices_.draw(chunk, process_, subprocess);
}

void EventSource::check_subprocess(const EventChunk& chunk, std::size_t row) const {
  const std::size_t index = chunk.subprocess.empty() ? subprocess_.value_or(0) : chunk.subprocess[row];
  if (index >= legs_.size()) {
    throw UserError(place(chunk, row).location(), "there is no subprocess {}: the card has {}", index + 1,
                    legs_.size());
  }
  if (subprocess_ && index != *subprocess_) {
    throw UserError(place(chunk, row).location(),
                    "the row names subprocess {}, but --subprocess picks {}; drop the option", index + 1,
                    *subprocess_ + 1);
  }
  const std::size_t legs_in_table = chunk.momenta.size() / chunk.count / 4;
  if (legs_[index].masses.size() != legs_in_table) {
    throw UserError(place(chunk, row).location(),
                    "subprocess {} ({}) has {} particles, but the table has {}; give it a table of its own",
                    index + 1, process_.subprocesses()[index].name, legs_[index].masses.size(),
                    legs_in_table);
  }
}

}  // namespace feynjit::cli
