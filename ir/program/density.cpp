#include "ir/program/density.h"

#include "ir/program/apply_rule.h"

namespace feynjit {
namespace {

/// Sixteen real numbers, either way.
std::size_t entries_of_a_part(const DensityPart& part) {
  return part.is_hermitian && component_count(part.spins[0]) == 4 ? 10 : 8;
}

std::vector<std::pair<int, int>> all_entries(const DensityPart& part) {
  std::vector<std::pair<int, int>> list;
  for (int k = 0; k < component_count(part.spins[0]); ++k) {
    for (int l = part.is_hermitian ? k : 0; l < component_count(part.spins[1]); ++l) list.emplace_back(k, l);
  }
  return list;
}

}  // namespace

int DensityPart::count() const {
  return static_cast<int>((all_entries(*this).size() - 1) / entries_of_a_part(*this) + 1);
}

std::vector<std::pair<int, int>> DensityPart::entries() const {
  std::vector<std::pair<int, int>> list = all_entries(*this);
  list.erase(list.begin(), list.begin() + static_cast<std::ptrdiff_t>(number * entries_of_a_part(*this)));
  list.resize(std::min(list.size(), entries_of_a_part(*this)));
  return list;
}

void add_density(const DensityPart& part, bool is_amputated, const Field& a, const Field& b, Field& sum) {
  const auto component = [&](const Field& field, int side, int k) {
    const auto [partner, sign] = closing_partner(part.spins[side], k);
    return is_amputated ? sign * field[partner] : field[k];
  };
  auto entry = sum.begin();
  for (const auto& [k, l] : part.entries()) {
    *entry = multiply_add(component(a, 0, k), component(b, 1, l).conjugate(), *entry);
    if (part.is_hermitian && k == l) entry->im = {};
    ++entry;
  }
}

Complex density_product(const DensityPart& part, const Field& pivot, const Field& rest) {
  Complex once, twice;
  std::size_t next = 0;
  for (const auto& [k, l] : part.entries()) {
    Complex& sum = part.is_hermitian && k != l ? twice : once;
    sum = multiply_add(pivot[next], rest[next], sum);
    ++next;
  }
  return once + Number(2) * twice;
}

}  // namespace feynjit
