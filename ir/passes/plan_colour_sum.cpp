#include "ir/passes/plan_colour_sum.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <random>
#include <set>

#include "ir/passes/colour_symmetries.h"

namespace feynjit {
namespace {

using Integers = std::vector<std::int64_t>;

/// Transforms the overlaps between the images of two flows.
class OverlapTransform {
 public:
  OverlapTransform(const FlowSymmetries& symmetries, const std::vector<int>& firsts)
      : group_(symmetries.group), size_(group_.size()), weights_(size_) {
    find_quotients(symmetries.images, firsts);
    Integers sums(size_), largest(size_);  // of the sizes of each row's entries
    for (int g = 0; g < size_; ++g) {
      Integers unit(size_);
      unit[g] = 1;
      group_.transform(std::span(unit));
      for (int k = 0; k < size_; ++k) {
        weights_[k] += unit[k] * unit[k];
        sums[k] += std::abs(unit[k]);
        largest[k] = std::max(largest[k], std::abs(unit[k]));
      }
    }
    for (const std::int64_t norm : weights_) scale_ = std::lcm(scale_, norm);
    for (int k = 0; k < size_; ++k) {
      weights_[k] = scale_ / weights_[k];
      sums[k] *= weights_[k];
      largest[k] *= weights_[k];
    }
    growth_ = static_cast<double>(std::ranges::max(sums)) * static_cast<double>(std::ranges::max(largest));
  }

  /// The entries are too large by its square.
  [[nodiscard]] std::int64_t scale() const { return scale_; }

  /// From the overlaps of one flow with each image of another, the matrix between their transforms.
  [[nodiscard]] Integers operator()(const Integers& overlaps) const {
    double total = 0;
    for (const std::int64_t overlap : overlaps) total += std::abs(static_cast<double>(overlap));
    // A block doubles some entries once more.
    if (total * growth_ >= 0x1p62)
      throw UserError({}, "the colour matrix outgrows 64-bit integers; take fewer coloured legs");
    Integers matrix(quotients_.size());
    for (std::size_t k = 0; k < matrix.size(); ++k) matrix[k] = overlaps[quotients_[k]];
    for (int side = 0; side < 2; ++side) {
      Integers transposed(matrix.size());
      for (int g = 0; g < size_; ++g) {
        const std::span row = std::span(matrix).subspan(g * size_, size_);
        group_.transform(row);
        for (int h = 0; h < size_; ++h) transposed[h * size_ + g] = row[h] * weights_[h];
      }
      matrix = std::move(transposed);
    }
    return matrix;
  }

  /// The sets of transformed entries that a matrix can connect, found from one without structure.
  [[nodiscard]] std::vector<std::vector<int>> components() const {
    std::minstd_rand generator;  // NOLINT(cert-msc32-c,cert-msc51-cpp): plans must repeat
    Integers overlaps(size_);
    for (std::int64_t& overlap : overlaps) overlap = static_cast<std::int64_t>(generator());
    const Integers matrix = (*this)(overlaps);
    std::vector<std::vector<int>> found;
    std::vector<bool> placed(size_);
    for (int first = 0; first < size_; ++first) {
      if (placed[first]) continue;
      std::vector<int>& members = found.emplace_back(1, first);
      for (std::size_t next = 0; next < members.size(); ++next) {
        for (int g = first + 1; g < size_; ++g) {
          if (placed[g] || (matrix[members[next] * size_ + g] == 0 && matrix[g * size_ + members[next]] == 0))
            continue;
          placed[g] = true;
          members.push_back(g);
        }
      }
    }
    return found;
  }

 private:
  /// Elements that agree on the first flows give the same overlaps.
  void find_quotients(const std::vector<std::vector<int>>& images, const std::vector<int>& firsts) {
    std::map<std::vector<int>, int> elements;
    std::vector<int> inverse(images[0].size()), key(firsts.size());
    // The identity comes first, and with it every key.
    for (const std::vector<int>& g : images) {
      for (const int flow : images[0]) inverse[g[flow]] = flow;
      for (int h = 0; h < size_; ++h) {
        for (std::size_t k = 0; k < key.size(); ++k) key[k] = inverse[images[h][firsts[k]]];
        quotients_.push_back(elements.try_emplace(key, h).first->second);
      }
    }
  }

  ColourGroup group_;
  int size_;
  std::vector<int> quotients_;  // the inverse of g times h
  Integers weights_;
  std::int64_t scale_ = 1;
  double growth_ = 1;  // no entry exceeds this times the sum of the overlaps' sizes
};

/// For each component, the triangle of its overlaps. Member k of orbit o is row `o * members + k`.
std::vector<Integers> component_overlaps(const ColourBasis& basis, const FlowSymmetries& symmetries,
                                         const std::vector<int>& firsts, const OverlapTransform& transform,
                                         const std::vector<std::vector<int>>& components) {
  const std::size_t size = symmetries.images.size();
  std::vector<Integers> triangles;
  for (const std::vector<int>& members : components) {
    const std::size_t rows = firsts.size() * members.size();
    triangles.emplace_back(rows * (rows + 1) / 2);
  }
  Integers overlaps(size);
  for (std::size_t a = 0; a < firsts.size(); ++a) {
    for (std::size_t b = 0; b <= a; ++b) {
      for (std::size_t g = 0; g < size; ++g)
        overlaps[g] = basis.overlap(firsts[a], symmetries.images[g][firsts[b]]);
      Integers matrix = transform(overlaps);
      for (std::size_t id = 0; id < components.size(); ++id) {
        const std::vector<int>& members = components[id];
        const std::size_t count = members.size();
        for (std::size_t k = 0; k < count * count; ++k) {
          const std::size_t i = a * count + k / count, j = b * count + k % count;
          const std::int64_t entry = std::exchange(matrix[members[k / count] * size + members[k % count]], 0);
          if (j <= i) triangles[id][i * (i + 1) / 2 + j] = entry;
        }
      }
      FJ_CHECK(std::cmp_equal(std::ranges::count(matrix, 0), matrix.size()));
    }
  }
  return triangles;
}

/// Fills in the places, and gives the first of each component.
std::vector<int> place_rows(const std::vector<std::vector<int>>& components, ColourPlan& plan) {
  std::vector<int> first_rows;
  plan.places.resize(plan.rows());
  int next = 0;
  for (const std::vector<int>& members : components) {
    first_rows.push_back(next);
    for (int orbit = 0; orbit < plan.orbits; ++orbit) {
      for (const int g : members) plan.places[g * plan.orbits + orbit] = next++;
    }
  }
  return first_rows;
}

/// The block spans the classes of the output's products, with zeros for the products that it lacks. A class
/// has `rows` rows.
ColourPlan::Block make_block(const Integers& overlaps, int rows, const SquaredOrder& output) {
  const int lowest = std::ranges::min(output.products).first;
  const int highest = std::ranges::max(output.products, {}, &std::pair<int, int>::second).second;
  ColourPlan::Block block{.first_row = lowest * rows, .size = (highest - lowest + 1) * rows};
  for (int i = 0; i < block.size; ++i) {
    for (int j = 0; j <= i; ++j) {
      const bool wanted =
          std::ranges::count(output.products, std::pair(lowest + j / rows, lowest + i / rows)) > 0;
      const std::size_t a = std::max(i % rows, j % rows), b = std::min(i % rows, j % rows);
      block.triangle.push_back(wanted ? (i == j ? 1 : 2) * overlaps[a * (a + 1) / 2 + b] : 0);
    }
  }
  return block;
}

/// With many classes, a span would be mostly zeros.
ColourPlan::Block make_pair_block(const Integers& overlaps, int rows, std::pair<int, int> classes) {
  const auto [lower, higher] = classes;
  ColourPlan::Block block = make_block(overlaps, rows, {.products = {{0, lower == higher ? 0 : 1}}});
  block.first_row = lower * rows;
  block.gap = std::max(0, higher - lower - 1) * rows;
  return block;
}

/// The entries are too large by `excess`.
void rescale(ColourPlan& plan, std::int64_t excess) {
  std::int64_t common = 0, largest = 1;
  for (const ColourPlan::Block& block : plan.blocks) {
    for (const std::int64_t entry : block.triangle) common = std::gcd(common, entry);
  }
  for (ColourPlan::Block& block : plan.blocks) {
    for (std::int64_t& entry : block.triangle) largest = std::max(largest, std::abs(entry /= common));
  }
  const auto power_of_two = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(largest)));
  plan.entry_scale = Number::ratio(1, power_of_two);
  plan.factor = Number::ratio(std::max<std::int64_t>(common, 1), excess) * power_of_two;
}

}  // namespace

ColourPlan plan_colour_sum(const ColourBasis& basis, int order_classes,
                           const std::vector<SquaredOrder>& outputs, bool swaps_only, bool by_pairs) {
  const FlowSymmetries symmetries = find_colour_symmetries(basis, swaps_only);
  const std::vector<int> firsts = symmetries.representatives();
  const int orbits = static_cast<int>(firsts.size());
  ColourPlan plan{.group = symmetries.group,
                  .orbits = orbits * order_classes,
                  .orbits_of_a_class = orbits,
                  .row_of_flow = std::vector<int>(basis.size()),
                  .is_by_pairs = by_pairs};
  for (int g = plan.group.size() - 1; g >= 0; --g) {
    for (int orbit = 0; orbit < orbits; ++orbit)
      plan.row_of_flow[symmetries.images[g][firsts[orbit]]] = g * plan.orbits + orbit;
  }
  const OverlapTransform transform(symmetries, firsts);
  const std::vector<std::vector<int>> components = transform.components();
  const std::vector<int> first_rows = place_rows(components, plan);
  const std::vector<Integers> overlaps = component_overlaps(basis, symmetries, firsts, transform, components);
  std::set<std::pair<int, int>> class_pairs;
  for (int output = 0; std::cmp_less(output, outputs.size()); ++output) {
    class_pairs.insert(outputs[output].products.begin(), outputs[output].products.end());
    for (std::size_t id = 0; id < components.size(); ++id) {
      const auto add = [&](ColourPlan::Block block) {
        block.output = output;
        block.first_row += first_rows[id];
        if (std::ranges::any_of(block.triangle, [](std::int64_t e) { return e != 0; }))
          plan.blocks.push_back(std::move(block));
      };
      const int rows = orbits * static_cast<int>(components[id].size());
      if (by_pairs) {
        for (const auto& classes : outputs[output].products)
          add(make_pair_block(overlaps[id], rows, classes));
      } else {
        add(make_block(overlaps[id], rows, outputs[output]));
      }
    }
  }
  plan.class_pairs = {class_pairs.begin(), class_pairs.end()};
  rescale(plan, (Number(basis.denominator()) * transform.scale() * transform.scale()).numerator());
  for (const int flow : firsts) {
    const Number weight = Number::ratio(basis.overlap(flow, flow), basis.denominator());
    plan.weight_of_a_flow =
        std::max(plan.weight_of_a_flow, weight.value().real() / plan.factor.value().real());
  }
  return plan;
}

}  // namespace feynjit
