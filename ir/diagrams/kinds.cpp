#include "ir/diagrams/kinds.h"

#include <algorithm>
#include <array>
#include <bit>
#include <set>
#include <utility>

namespace feynjit {
namespace {

/// With fewer, a kernel is soon compiled, and so short that crossing its events would show in its rate.
constexpr std::size_t least_legs_to_cross = 6;

/// Equal lists make equal graphs.
std::vector<std::int64_t> identity_of(const Subprocess& form) {
  const Chain& chain = form.chain;
  std::vector<std::int64_t> numbers = {std::bit_cast<std::intptr_t>(chain.line), form.is_crossable ? 1 : 0,
                                       static_cast<std::int64_t>(form.denominator)};
  for (const auto* side : {&chain.incoming, &chain.outgoing}) {
    for (const auto& [particle, helicities, decay] : *side) {
      numbers.insert(numbers.end(),
                     {particle, std::bit_cast<std::intptr_t>(decay.get()), std::ssize(helicities)});
      numbers.insert(numbers.end(), helicities.begin(), helicities.end());
    }
  }
  return numbers;
}

/// Forms with different lists are of different kinds.
std::vector<std::int64_t> looks_of(const Subprocess& form, const Model& model) {
  const Chain& chain = form.chain;
  std::vector<std::int64_t> numbers = {form.is_crossable ? 1 : 0, static_cast<std::int64_t>(form.denominator),
                                       static_cast<std::int64_t>(chain.diagrams), std::ssize(chain.incoming)};
  for (const auto* side : {&chain.incoming, &chain.outgoing}) {
    for (const ChainLeg& leg : *side) numbers.push_back(particle_type(leg.particle, model));
  }
  return numbers;
}

}  // namespace

Kinds::Kinds(std::shared_ptr<const SubprocessList> list)
    : list_(std::move(list)), model_(*list_->card().model) {}

void Kinds::find_forms() {
  if (outliner_) return;
  Interner<std::vector<std::int64_t>> identities, looks;
  std::vector<Member> members;
  std::vector<Form> forms;
  std::vector<std::vector<std::size_t>> families;
  const auto number_of = [&](const StandardForm& form) {
    const std::size_t number = identities.intern(identity_of(form.subprocess));
    if (number < forms.size()) return number;
    const std::size_t family = looks.intern(looks_of(form.subprocess, model_));
    forms.push_back({.first = members.size(), .family = family, .is_crossed = form.subprocess.is_crossable});
    families.resize(looks.size());
    families[family].push_back(number);
    return number;
  };
  for (const Subprocess& subprocess : list_->all()) {
    const StandardForm own = reordered(subprocess, model_);
    Member member{.reordered = number_of(own)};
    if (const auto other =
            own.places.size() >= least_legs_to_cross ? crossed(subprocess, model_) : std::nullopt)
      member.crossed = number_of(*other);
    members.push_back(member);
    if (member.crossed == none) continue;
    Form& form = forms[member.crossed];
    form.joins_crossings = form.joins_crossings || members[form.first].reordered != member.reordered;
  }
  members_ = std::move(members);
  forms_ = std::move(forms);
  families_ = std::move(families);
  outliner_.emplace(model_);
}

StandardForm Kinds::standard_form(std::size_t subprocess, bool is_crossed) const {
  const Subprocess& given = list_->all()[subprocess];
  std::optional<StandardForm> form = is_crossed ? crossed(given, model_) : std::nullopt;
  return form ? *std::move(form) : reordered(given, model_);
}

const Kinds::Form& Kinds::outlined(std::size_t form) {
  Form& known = forms_[form];
  if (known.subprocess) return known;
  Subprocess subprocess = standard_form(known.first, known.is_crossed).subprocess;
  FJ_CHECK(outliner_.has_value());
  known.outline = outliner_->outline(subprocess.generator->generate(subprocess.chain));
  known.structure = structures_.intern(std::exchange(known.outline.structure, {}));
  known.subprocess = std::make_unique<const Subprocess>(std::move(subprocess));
  return known;
}

std::size_t Kinds::first_like(std::size_t form, const auto& fits) {
  const Form& own = outlined(form);
  return *std::ranges::find_if(families_[own.family], [&](std::size_t other) {
    return other == form || (outlined(other).structure == own.structure && fits(forms_[other].outline));
  });
}

Kinship Kinds::kinship(std::size_t subprocess, const Parameters& parameters, bool may_cross) {
  const std::scoped_lock lock(mutex_);
  find_forms();
  const Member& member = members_[subprocess];
  const bool crosses = may_cross && member.crossed != none && forms_[member.crossed].joins_crossings;
  const std::size_t form = crosses ? member.crossed : member.reordered;
  const Outline& own = outlined(form).outline;
  // A plan with fewer zeros would be slower, and one with more would be wrong.
  const std::string zeros = own.zeros(parameters);
  const std::size_t first =
      first_like(form, [&](const Outline& other) { return other.zeros(parameters) == zeros; });
  return {.planned = forms_[first].subprocess.get(),
          .kind = fmt::format("{} {}", first, zeros),
          .substitution = forms_[first].outline.substitution_to(own, model_),
          .places = standard_form(subprocess, crosses).places};
}

Equality Kinds::equality(std::size_t subprocess) {
  const std::scoped_lock lock(mutex_);
  find_forms();
  const std::size_t form = members_[subprocess].reordered;
  const Outline& own = outlined(form).outline;
  const auto is_equal = [&](const Outline& other) { return other.substitution_to(own, model_).empty(); };
  Equality equality{.first = forms_[first_like(form, is_equal)].first};
  const std::vector<int> ours = standard_form(subprocess, false).places,
                         theirs = standard_form(equality.first, false).places;
  equality.legs.resize(ours.size());
  for (std::size_t leg = 0; leg < ours.size(); ++leg) equality.legs[theirs[leg]] = ours[leg];
  equality.is_mirrored = equality.legs[0] != 0;
  return equality;
}

std::vector<std::size_t> Kinds::most_different_first(std::span<const std::size_t> subprocesses) {
  const std::scoped_lock lock(mutex_);
  find_forms();
  std::set<std::size_t> met;
  std::array<std::vector<std::size_t>, 3> ranks;
  for (const std::size_t subprocess : subprocesses) {
    const auto [own, other] = members_[subprocess];
    const bool is_new = met.insert(forms_[own].family).second;
    const bool is_new_crossed = other == none ? is_new : met.insert(forms_[other].family).second;
    const std::size_t rank = is_new ? 1 : 2;
    ranks[is_new_crossed ? 0 : rank].push_back(subprocess);
  }
  for (const auto& later : std::span(ranks).subspan(1))
    ranks[0].insert(ranks[0].end(), later.begin(), later.end());
  return ranks[0];
}

}  // namespace feynjit
