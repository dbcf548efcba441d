// Writes Code with ordinary operators. Zeros and signs are folded, and nothing is computed twice.
#pragma once

#include <array>
#include <span>

#include "ir/program/code.h"
#include "ir/program/constants.h"

namespace feynjit {

class Builder;

/// A real number in the code being built. The default is an exact zero.
struct Value {
  Builder* builder = nullptr;
  Ref ref;

  [[nodiscard]] bool is_zero() const { return ref.is_zero(); }
  bool operator==(const Value& other) const { return ref == other.ref; }
};

Value operator-(Value a);
Value operator+(Value a, Value b);
Value operator*(Value a, Value b);
Value operator/(Value a, Value b);
inline Value operator-(Value a, Value b) { return a + -b; }
/// `factor` must be real.
Value operator*(const Number& factor, Value a);
Value root(Value a);
Value select_positive(Value condition, Value then, Value otherwise);
/// To the precision of the currents.
Value narrow(Value a);
/// `a` must not be an exact zero, in these four.
Value exponential(Value a);
Value logarithm(Value a);
Value sine(Value a);
Value cosine(Value a);
/// The phase of x + i y.
Value angle(Value y, Value x);
/// The same number, which a gradient takes for a constant.
Value hold(Value a);
/// The one of these that `op` names.
Value operate(Instruction::Op op, Value a, Value b, Value c);

struct Complex {
  Value re, im;

  [[nodiscard]] bool is_zero() const { return re.is_zero() && im.is_zero(); }
  [[nodiscard]] Complex conjugate() const { return {re, -im}; }
  bool operator==(const Complex&) const = default;
};

/// sum + a b, as a chain of fused multiply-adds.
inline Complex multiply_add(const Complex& a, const Complex& b, const Complex& sum) {
  return {sum.re + a.re * b.re - a.im * b.im, sum.im + a.re * b.im + a.im * b.re};
}
inline Complex operator+(const Complex& a, const Complex& b) { return {a.re + b.re, a.im + b.im}; }
inline Complex operator-(const Complex& a) { return {-a.re, -a.im}; }
inline Complex operator*(const Complex& a, const Complex& b) { return multiply_add(a, b, {}); }
inline Complex operator*(Value a, const Complex& b) { return {a * b.re, a * b.im}; }
inline Complex operator*(const Number& a, const Complex& b) {
  return {a.real() * b.re - a.imag() * b.im, a.real() * b.im + a.imag() * b.re};
}

using Momentum = std::array<Value, 4>;
/// The components of a current: one, the four of a vector or of a spinor in the chiral basis, or sixteen.
using Field = std::vector<Complex>;

/// Which real and imaginary parts of a field can be other than zero. Only those are stored, in order.
class Shape {
 public:
  Shape() = default;
  static Shape of(const Field& field);

  [[nodiscard]] bool is_zero() const { return bits_ == 0; }
  [[nodiscard]] bool has(int component, bool imaginary) const {
    return (bits_ >> bit(component, imaginary) & 1) != 0;
  }
  [[nodiscard]] int size() const { return std::popcount(bits_); }
  [[nodiscard]] Parts parts() const { return {(bits_ & real_bits) != 0, (bits_ & ~real_bits) != 0}; }
  [[nodiscard]] Shape times(Parts factor) const;
  [[nodiscard]] Shape operator|(Shape other) const { return Shape(bits_ | other.bits_); }
  /// With a real part in each of the first `components`.
  [[nodiscard]] Shape with_real_parts(int components) const;

  /// A field whose stored part k is `load(k)`.
  template <class Load>
  Field unpack(int components, Load&& load) const {
    Field field(components);
    int next = 0;
    for (int k = 0; k < components; ++k) {
      if (has(k, false)) field[k].re = load(next++);
      if (has(k, true)) field[k].im = load(next++);
    }
    return field;
  }
  [[nodiscard]] std::vector<Value> pack(const Field& field) const;
  /// A letter for each component: 0, r, i or c.
  [[nodiscard]] std::string text(int components) const;

  auto operator<=>(const Shape&) const = default;
  [[nodiscard]] std::size_t hash() const { return bits_; }

 private:
  static constexpr std::uint32_t real_bits = 0x55555555;
  static int bit(int component, bool imaginary) { return 2 * component + (imaginary ? 1 : 0); }
  explicit Shape(std::uint32_t bits) : bits_(bits) {}

  std::uint32_t bits_ = 0;
};

class Builder {
 public:
  /// With `single`, currents have single precision, and wide numbers are narrowed where they meet one.
  explicit Builder(bool single = false) : single_(single) {}
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;

  [[nodiscard]] bool single() const { return single_; }
  /// `number` must be real.
  Value constant(const Number& number);
  Complex complex_constant(const Number& number) {
    return {constant(number.real()), constant(number.imag())};
  }
  Value load(const Source& source, bool wide = false);
  Value apply(Instruction::Op op, Value a, Value b = {}, Value c = {});

  [[nodiscard]] const Instruction& instruction(Value value) const { return instructions_[value.ref.id]; }
  [[nodiscard]] int size() const { return instructions_.size(); }
  /// Every instruction so far, under the numbers that values refer to.
  [[nodiscard]] Code all(std::vector<Result> results) const {
    return {instructions_.values(), std::move(results)};
  }
  /// Only the instructions that the results need.
  [[nodiscard]] Code finish(std::vector<Result> results) const;

 private:
  bool single_;
  Interner<Instruction> instructions_;
};

}  // namespace feynjit
