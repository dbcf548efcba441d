#include "ir/model/expression.h"

#include <algorithm>
#include <utility>

#include "ir/model/python_lexer.h"

namespace feynjit {
namespace {

using Kind = Expression::Kind;

/// Bounds the recursion of the parser, and of everything that walks a tree.
constexpr int max_depth = 200;

struct Tree {
  Expression root;
  int height = 1;
};

Tree leaf(Kind kind, std::string_view text) { return {{kind, std::string(text), {}}}; }

/// One method for each of Python's levels of precedence, from the loosest.
class FormulaParser {
 public:
  FormulaParser(std::string_view text, const Location& where)
      : text_(text), lexer_(text, PythonLexer::Mode::formula, where) {}

  Expression parse() {
    Tree tree = conditional();
    if (lexer_.peek().kind != PythonToken::Kind::end) unexpected();
    return std::move(tree.root);
  }

 private:
  [[noreturn]] void unexpected() const {
    constexpr std::size_t shown = 80;
    throw UserError(lexer_.where(), "did not expect {} at position {} of the formula '{}{}'",
                    lexer_.peek().describe(), lexer_.peek().column + 1, text_.substr(0, shown),
                    text_.size() > shown ? "..." : "");
  }

  void expect(std::string_view word) {
    if (!lexer_.accept(word)) unexpected();
  }

  void check_depth(int depth) const {
    if (depth > max_depth)
      throw UserError(lexer_.where(), "a formula is nested more than {} deep", max_depth);
  }

  Tree nested(Tree (FormulaParser::*rule)()) {
    check_depth(++depth_);
    Tree tree = (this->*rule)();
    --depth_;
    return tree;
  }

  void append(Tree& parent, Tree operand) const {
    parent.height = std::max(parent.height, operand.height + 1);
    check_depth(parent.height);
    parent.root.operands.push_back(std::move(operand.root));
  }

  template <class... Trees>
  Tree node(Kind kind, std::string_view text, Trees... operands) const {
    Tree tree = leaf(kind, text);
    tree.root.operands.reserve(sizeof...(operands));
    (append(tree, std::move(operands)), ...);
    return tree;
  }

  Tree conditional() {
    Tree value = disjunction();
    if (!lexer_.accept("if")) return value;
    Tree condition = disjunction();
    expect("else");
    return node(Kind::conditional, "", std::move(condition), std::move(value),
                nested(&FormulaParser::conditional));
  }

  Tree disjunction() {
    Tree tree = conjunction();
    while (lexer_.accept("or")) tree = node(Kind::comparison, "or", std::move(tree), conjunction());
    return tree;
  }

  Tree conjunction() {
    Tree tree = comparison();
    while (lexer_.accept("and")) tree = node(Kind::comparison, "and", std::move(tree), comparison());
    return tree;
  }

  Tree comparison() {
    if (lexer_.accept("not"))
      return node(Kind::comparison, "==", nested(&FormulaParser::comparison), leaf(Kind::number, "0"));
    Tree left = sum();
    for (const std::string_view symbol : {"==", "!=", "<>", "<=", ">=", "<", ">"})
      if (lexer_.accept(symbol))
        return node(Kind::comparison, symbol == "<>" ? "!=" : symbol, std::move(left), sum());
    return left;
  }

  Tree sum() {
    Tree first = product();
    if (!lexer_.peek().is("+") && !lexer_.peek().is("-")) return first;
    Tree tree = node(Kind::sum, "", std::move(first));
    for (;;) {
      if (lexer_.accept("+")) {
        append(tree, product());
      } else if (lexer_.accept("-")) {
        append(tree, node(Kind::negate, "", product()));
      } else {
        return tree;
      }
    }
  }

  Tree product() {
    Tree tree = signed_power();
    while (lexer_.peek().is("*") || lexer_.peek().is("/")) {
      const Kind kind = lexer_.take().is("*") ? Kind::product : Kind::quotient;
      tree = node(kind, "", std::move(tree), signed_power());
    }
    return tree;
  }

  Tree signed_power() {
    if (lexer_.accept("+")) return nested(&FormulaParser::signed_power);
    if (lexer_.accept("-")) return node(Kind::negate, "", nested(&FormulaParser::signed_power));
    Tree base = attributes();
    if (!lexer_.accept("**")) return base;
    return node(Kind::power, "", std::move(base), nested(&FormulaParser::signed_power));
  }

  static bool is_method(const PythonToken& token) {
    return token.is("real") || token.is("imag") || token.is("conjugate");
  }

  Tree attributes() {
    Tree tree = atom();
    while (lexer_.accept(".")) {
      if (!is_method(lexer_.peek())) unexpected();
      const std::string_view method = lexer_.take().text;
      if (method == "conjugate") {
        expect("(");
        expect(")");
      }
      tree = node(Kind::call, method, std::move(tree));
    }
    return tree;
  }

  Tree atom() {
    const PythonToken::Kind kind = lexer_.peek().kind;
    if (kind == PythonToken::Kind::number) return leaf(Kind::number, lexer_.take().text);
    if (kind == PythonToken::Kind::string) return leaf(Kind::string, lexer_.take().unescaped());
    if (kind == PythonToken::Kind::name) return name_or_call();
    expect("(");
    Tree tree = nested(&FormulaParser::conditional);
    expect(")");
    return tree;
  }

  Tree name_or_call() {
    std::string_view name = lexer_.take().text;
    if (lexer_.peek().is(".") && !is_method(lexer_.peek_second())) {
      lexer_.take();
      if (lexer_.peek().kind != PythonToken::Kind::name) unexpected();
      // Without its prefix, `cmath.e` could be taken for a parameter.
      if (name.ends_with("math") && lexer_.accept("e"))
        return node(Kind::call, "exp", leaf(Kind::number, "1"));
      name = lexer_.take().text;
    }
    if (!lexer_.accept("(")) return leaf(Kind::name, name);
    Tree call = leaf(Kind::call, name);
    while (!lexer_.accept(")")) {
      append(call, nested(&FormulaParser::conditional));
      if (!lexer_.peek().is(")")) expect(",");
    }
    return call;
  }

  std::string_view text_;
  PythonLexer lexer_;
  int depth_ = 0;
};

}  // namespace

Expression parse_expression(std::string_view text, const Location& where) {
  // A tree takes some 50 bytes for each of the text.
  constexpr std::size_t most_mebibytes = 4;
  if (text.size() > most_mebibytes << 20)
    throw UserError(where, "a formula is longer than the limit of {} MiB", most_mebibytes);
  return FormulaParser(text, where).parse();
}

}  // namespace feynjit
