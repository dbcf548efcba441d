// An event file as arrays.
#include <cmath>
#include <map>

#include "feynjit/lhe.h"
#include "service/formats/lhe/event.h"
#include "service/formats/lhe/reader.h"
#include "service/formats/lhe/weights.h"
#include "service/hosts/capi/handles.h"
#include "service/tools/reweight/origin.h"
#include "service/tools/reweight/run_settings.h"

using namespace feynjit;
using namespace feynjit::capi;

struct fj_lhe_file {
  explicit fj_lhe_file(const char* path) : reader_(path), run_(reader_.header()) {
    for (const std::string& id : lhe::weight_ids(header())) column_of(id);
  }

  [[nodiscard]] const lhe::Header& header() const { return reader_.header(); }

  const char* text(std::string_view key) {
    if (key == "header") return header().text.c_str();
    if (key == "process-card") {
      text_ = reweight::Origin(header(), {}).process_card();
    } else if (key == "bwcutoff") {
      text_ = run_.bwcutoff ? fmt::to_string(*run_.bwcutoff) : "";
    } else {
      throw UserError({}, "no text of an event file has the key '{}'", key);
    }
    return text_.c_str();
  }

  fj_lhe_events read(std::size_t most) {
    if (fault_) std::rethrow_exception(fault_);
    try {
      parse(most);
    } catch (...) {
      // Reading on would pass over the events of this chunk without a word.
      fault_ = std::current_exception();
      throw;
    }
    return tabulate();
  }

 private:
  struct Arrays {
    std::vector<std::int64_t> number;
    std::vector<std::int32_t> process, pdg, status, helicity, mothers, colours;
    std::vector<double> weight, scale, alpha_qed, alpha_s, momenta, mass, weights;
  };

  std::size_t column_of(std::string_view id) {
    if (const auto known = columns_.find(id); known != columns_.end()) return known->second;
    ids_.push_back(columns_.emplace(id, ids_.size()).first->first.c_str());
    return ids_.size() - 1;
  }

  void parse(std::size_t most) {
    reader_.read(chunk_, most);
    events_.resize(chunk_.events.size());
    details_.resize(events_.size());
    for (std::size_t index = 0; index < events_.size(); ++index) {
      lhe::parse_in_full(chunk_, index, events_[index], details_[index]);
      for (const auto& weight : details_[index].weights) column_of(weight.first);
    }
  }

  void append(const lhe::Entry& entry, const lhe::Details::OfEntry& details) {
    arrays_.pdg.push_back(entry.pdg);
    arrays_.status.push_back(entry.status);
    arrays_.helicity.push_back(entry.helicity);
    arrays_.mothers.insert(arrays_.mothers.end(), {entry.mother, details.last_mother});
    arrays_.colours.insert(arrays_.colours.end(), {details.colour, details.anticolour});
    arrays_.momenta.insert(arrays_.momenta.end(), entry.momentum.begin(), entry.momentum.end());
    arrays_.mass.push_back(details.mass);
  }

  fj_lhe_events tabulate() {
    std::size_t particles = 0;
    for (const lhe::Event& event : events_) particles = std::max(particles, event.entries.size());
    Arrays& made = arrays_ = {};
    made.weights.assign(events_.size() * ids_.size(), NAN);
    for (std::size_t index = 0; index < events_.size(); ++index) {
      const lhe::Event& event = events_[index];
      const lhe::Details& details = details_[index];
      made.number.push_back(static_cast<std::int64_t>(chunk_.place(index).number));
      made.process.push_back(event.process);
      made.weight.push_back(event.weight);
      made.scale.push_back(details.scale);
      made.alpha_qed.push_back(details.alpha_qed);
      made.alpha_s.push_back(event.alpha_s);
      for (std::size_t k = 0; k < event.entries.size(); ++k) append(event.entries[k], details.entries[k]);
      for (std::size_t k = event.entries.size(); k < particles; ++k) append({.helicity = 0}, {});
      for (const auto& [id, value] : details.weights)
        made.weights[index * ids_.size() + column_of(id)] = value;
    }
    constexpr int highest_bit = 63;  // no event has that leg either
    std::uint64_t frame_legs = 0;
    for (const int leg : run_.frame_legs) frame_legs |= std::uint64_t{1} << std::min(leg, highest_bit);
    return {.count = events_.size(),
            .particles = particles,
            .file = header().file.c_str(),
            .frame_legs = frame_legs,
            .number = made.number.data(),
            .process = made.process.data(),
            .weight = made.weight.data(),
            .scale = made.scale.data(),
            .alpha_qed = made.alpha_qed.data(),
            .alpha_s = made.alpha_s.data(),
            .pdg = made.pdg.data(),
            .status = made.status.data(),
            .helicity = made.helicity.data(),
            .mothers = made.mothers.data(),
            .colours = made.colours.data(),
            .momenta = made.momenta.data(),
            .mass = made.mass.data(),
            .weight_count = ids_.size(),
            .weight_ids = ids_.data(),
            .weights = made.weights.data()};
  }

  lhe::Reader reader_;
  reweight::RunSettings run_;
  std::exception_ptr fault_;
  std::map<std::string, std::size_t, std::less<>> columns_;
  std::vector<const char*> ids_;
  std::string text_;
  lhe::Chunk chunk_;
  std::vector<lhe::Event> events_;
  std::vector<lhe::Details> details_;
  Arrays arrays_;
};

fj_status fj_lhe_open(const char* path, fj_lhe_file** file) {
  return guarded([&] {
    *required(file, "the place for the file") = nullptr;
    *file = std::make_unique<fj_lhe_file>(required(path, "the path")).release();
  });
}

fj_status fj_lhe_close(fj_lhe_file* file) {
  return guarded([&] { const std::unique_ptr<fj_lhe_file> owner(file); });
}

fj_status fj_lhe_query_text(fj_lhe_file* file, const char* key, const char** text) {
  return guarded([&] {
    *required(text, "the place for the text") = required(file, "the file")->text(required(key, "the key"));
  });
}

fj_status fj_lhe_read_param_card(fj_process* process, fj_lhe_file* file) {
  return with_session(process, [&](Session& session) {
    Process& loaded = session.process();
    loaded.set_parameters(
        reweight::Origin(required(file, "the file")->header(), {}).parameters(session.recipe.card));
  });
}

fj_status fj_lhe_read(fj_lhe_file* file, size_t most, fj_lhe_events* events) {
  return guarded([&] {
    const std::size_t size = sized(events, "fj_lhe_events").size;
    if (most == 0) throw UserError({}, "a piece of an event file must have room for at least one event");
    fj_lhe_events made = required(file, "the file")->read(most);
    made.size = size;
    std::memcpy(events, &made, std::min(size, sizeof made));
  });
}
