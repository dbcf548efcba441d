#include "ir/algebra/vertex_colour.h"
#include "tests/support/testing.h"

namespace feynjit {
namespace {

std::string exact(const char* formula) {
  const auto number = Number::recognise(parse_expression(formula, {}));
  return number ? number->text() : "inexact";
}

TEST_CASE("an interner keeps its numbers as it grows") {
  constexpr int count = 5000;
  Interner<std::vector<int>> lists;
  CHECK(lists.find({}) == -1);
  for (int round = 0; round < 2; ++round) {
    for (int k = 0; k < count; ++k) REQUIRE(lists.intern({k % 70, k / 70}) == k);
  }
  CHECK(lists.size() == count);
  CHECK(lists.find({3, 2}) == 143);
  CHECK(lists.find({70, 0}) == -1);
}

TEST_CASE("numbers are exact, and in lowest terms") {
  const Number third = Number::ratio(1, 3), i = Number::i();
  CHECK((third + Number::ratio(1, 6)).text() == "1/2");
  CHECK(Number::ratio(4, -6).text() == "-2/3");
  CHECK((third - third).is_zero());
  CHECK((i * i).text() == "-1");
  CHECK(((1 + i * 2) / (3 - i)).text() == "(1+7i)/10");
  CHECK((i * third).conjugate().text() == "-1i/3");
  CHECK((-i).is_unit());
  CHECK(!(1 + i).is_unit());
}

TEST_CASE("a formula is exact only if it is a small fraction") {
  CHECK(exact("-2./3.") == "-2/3");
  CHECK(exact("complex(0,1)/2 + 0.25") == "(1+2i)/4");
  CHECK(exact("(2j)**-2") == "-1/4");
  for (const char* formula : {"cmath.sqrt(2)", "0.3333333", "1/0", "2*x", "1e999"})
    CHECK(exact(formula) == "inexact");
}

TEST_CASE("a number that outgrows its bits is an error") {
  const Number large = std::int64_t{1} << 62U;
  testing::expect_user_error([&] { CHECK(!(large * large).is_zero()); }, "64 bits");
  testing::expect_user_error([&] { CHECK(!(large + large).is_zero()); }, "64 bits");
}

/// The sum over all colours of conj(a) b, for two structures of a vertex with these legs.
std::string product(const char* a, const char* b, const std::vector<int>& legs) {
  Number sum;
  for (const ColourTerm& left : vertex_colour({"a", a, {}}, legs, -1)) {
    for (const ColourTerm& right : vertex_colour({"b", b, {}}, legs, -1)) {
      sum = sum + left.factor.conjugate() * right.factor * overlap(left.flow, right.flow, legs);
    }
  }
  return (sum / overlap_denominator(legs)).text();
}

std::string square(const char* structure, const std::vector<int>& legs) {
  return product(structure, structure, legs);
}

TEST_CASE("colour tensors have their norms in SU(3)") {
  CHECK(square("Identity(1,2)", {3, -3}) == "3");
  CHECK(square("Identity(1,2)", {6, -6}) == "6");
  CHECK(square("Identity(1,2)", {8, 8}) == "8");
  CHECK(square("T(1,2,3)", {8, 3, -3}) == "4");
  CHECK(square("f(1,2,3)", {8, 8, 8}) == "24");
  CHECK(square("d(1,2,3)", {8, 8, 8}) == "40/3");
  CHECK(product("f(1,2,3)", "d(1,2,3)", {8, 8, 8}) == "0");
  CHECK(square("Epsilon(1,2,3)", {3, 3, 3}) == "6");
  CHECK(product("Epsilon(1,2,3)", "Epsilon(2,1,3)", {3, 3, 3}) == "-6");
  CHECK(square("K6(1,2,3)", {6, -3, -3}) == "6");
  CHECK(square("T6(1,2,3)", {8, 6, -6}) == "20");
}

TEST_CASE("the colour matrix of two gluons on a quark line") {
  const std::vector<int> legs = {8, 8, 3, -3};
  const char* ordered = "T(1,3,-1)*T(2,-1,4)";
  CHECK(square(ordered, legs) == "16/3");
  CHECK(product(ordered, "T(2,3,-1)*T(1,-1,4)", legs) == "-2/3");
  CHECK(product(ordered, "f(1,2,-1)*T(-1,3,4)", legs) == "-6i");
}

TEST_CASE("the identities of SU(3) hold exactly") {
  const char* jacobi = "f(1,2,-1)*f(-1,3,4) + f(2,3,-1)*f(-1,1,4) + f(3,1,-1)*f(-1,2,4)";
  const char* fierz = "T(-1,1,2)*T(-1,3,4) - Identity(1,4)*Identity(3,2)/2 + Identity(1,2)*Identity(3,4)/6";
  const char* determinant =
      "Epsilon(1,2,-1)*EpsilonBar(3,4,-1) - Identity(1,3)*Identity(2,4) + Identity(1,4)*Identity(2,3)";
  CHECK(square("f(1,2,-1)*f(-1,3,4)", {8, 8, 8, 8}) == "72");
  CHECK(square(jacobi, {8, 8, 8, 8}) == "0");
  CHECK(square(fierz, {3, -3, 3, -3}) == "0");
  CHECK(square(determinant, {3, 3, -3, -3}) == "0");
}

}  // namespace
}  // namespace feynjit
