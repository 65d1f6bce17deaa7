// What a constraint means: the types of its operands, and its arithmetic.
#include "search/constraint.hpp"

#include "search/constraint_grammar.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace apollo::tune {
namespace {

using runtime::excerpt;
using runtime::Point;

/// Fractions are equal but for rounding, as 0.1 + 0.2 and 0.3 are.
bool are_equal(double a, double b) {
  if (a == std::floor(a) && b == std::floor(b))
    return a == b;
  return std::abs(a - b) <= 1e-14 * std::min(std::abs(a), std::abs(b));
}

/// Each symbol comes before any that it starts with.
const std::vector<
    std::pair<std::string_view, std::function<double(double, double)>>>
    binary_operators{
        {"||", std::logical_or<>()},
        {"&&", std::logical_and<>()},
        {"==", are_equal},
        {"!=", std::not_fn(are_equal)},
        {"<=", [](double a, double b) { return a < b || are_equal(a, b); }},
        {">=", [](double a, double b) { return a > b || are_equal(a, b); }},
        {"<", [](double a, double b) { return a < b && !are_equal(a, b); }},
        {">", [](double a, double b) { return a > b && !are_equal(a, b); }},
        {"+", std::plus<>()},
        {"-", std::minus<>()},
        {"*", std::multiplies<>()},
        {"/", [](double a, double b) { return b == 0 ? NAN : a / b; }},
        {"%", [](double a, double b) { return std::fmod(a, b); }}};

struct Expression {
  /// A parameter is `mixed` if only some of its values are numbers.
  enum Type : std::uint8_t { condition, number, text, mixed } type;
  Constraint::Evaluator evaluate;
  std::optional<std::size_t> parameter{}; ///< If it is just that.
  std::string_view literal{};             ///< If it is text in quotes.
};

/// Takes what each rule has matched, in postfix order, and keeps a stack of
/// expressions. Throws std::invalid_argument with the cause of a mistake.
struct Builder {
  void push_number(std::string_view digits) {
    const auto value = runtime::parse_number(digits);
    if (!value)
      throw std::invalid_argument(excerpt(digits) + " is not a number");
    stack.push_back(
        {Expression::number, [value = *value](auto &...) { return value; }});
  }

  void push_text(std::string_view quoted) {
    stack.push_back(
        {Expression::text, {}, {}, quoted.substr(1, quoted.size() - 2)});
  }

  void push_parameter(std::string_view name) {
    const auto found = find_parameter(parameters, name);
    if (!found)
      throw std::invalid_argument(
          excerpt(name) + " is not a parameter; text goes in 'single quotes'");
    const std::size_t index = *found;
    last_parameter = std::max(last_parameter, index);
    const auto &values = parameters[index].values;
    const auto is_text = [](const Value &one) {
      return std::isnan(one.number);
    };
    auto type = Expression::number;
    if (std::any_of(values.begin(), values.end(), is_text))
      type = std::all_of(values.begin(), values.end(), is_text)
                 ? Expression::text
                 : Expression::mixed;
    const auto evaluate = [index](const Parameters &all, const Point &point) {
      return all[index].values[point[index]].number;
    };
    stack.push_back({type, evaluate, index});
  }

  void apply_not(std::string_view = {}) {
    if (stack.back().type != Expression::condition)
      throw std::invalid_argument("\"!\" needs a condition in parentheses");
    stack.push_back(
        {Expression::condition, [operand = pop().evaluate](auto &...at) {
           return operand(at...) == 0;
         }});
  }

  void apply_minus(std::string_view) {
    Expression operand = pop();
    push_number("0");
    stack.push_back(std::move(operand));
    apply_binary("-");
  }

  void apply_binary(std::string_view symbol_and_operand) {
    const auto &[symbol, compute] = *std::find_if(
        binary_operators.begin(), binary_operators.end(), [&](const auto &one) {
          return runtime::starts_with(symbol_and_operand, one.first);
        });
    Expression right = pop();
    Expression left = pop();
    const auto either_is = [&](Expression::Type type) {
      return left.type == type || right.type == type;
    };
    const auto both_are = [&](Expression::Type type) {
      return left.type == type && right.type == type;
    };
    if (symbol == "&&" || symbol == "||") {
      if (!both_are(Expression::condition))
        throw std::invalid_argument(excerpt(symbol) +
                                    " needs a comparison on each side");
    } else if (either_is(Expression::condition)) {
      throw std::invalid_argument(
          excerpt(symbol) +
          " cannot take a comparison: join those with && or ||");
    } else if ((symbol == "==" || symbol == "!=") &&
               (either_is(Expression::text) || both_are(Expression::mixed))) {
      stack.push_back({Expression::condition, left.parameter
                                                  ? same_text(left, right)
                                                  : same_text(right, left)});
      if (symbol == "!=")
        apply_not();
      return;
    } else if (either_is(Expression::text)) {
      throw std::invalid_argument(excerpt(symbol) + " needs numbers, not text");
    }
    const bool is_arithmetic = symbol.find_first_of("+-*/%") == 0;
    stack.push_back({is_arithmetic ? Expression::number : Expression::condition,
                     [&compute = compute, a = std::move(left.evaluate),
                      b = std::move(right.evaluate)](auto &...at) {
                       return compute(a(at...), b(at...));
                     }});
  }

  /// By spelling, so that '1.10' is not '1.1'.
  Constraint::Evaluator same_text(const Expression &one,
                                  const Expression &other) const {
    if (!one.parameter || (!other.parameter && other.type != Expression::text))
      throw std::invalid_argument("text can be compared only with a parameter");
    const std::size_t i = *one.parameter;
    if (other.parameter)
      return
          [i, j = *other.parameter](const Parameters &all, const Point &point) {
            return all[i].values[point[i]].text == all[j].values[point[j]].text;
          };
    for (std::size_t value = 0; value < parameters[i].values.size(); ++value)
      if (parameters[i].values[value].text == other.literal)
        return [i, value](auto &, const Point &point) {
          return point[i] == value;
        };
    // A misspelt value would silently never match.
    throw std::invalid_argument(excerpt(other.literal) + " is not a value of " +
                                excerpt(parameters[i].name));
  }

  Expression pop() {
    Expression top = std::move(stack.back());
    stack.pop_back();
    return top;
  }

  const Parameters &parameters;
  std::vector<Expression> stack{};
  std::size_t last_parameter = 0;
};

template <void (Builder::*Step)(std::string_view)> struct Call {
  template <class Input>
  static void apply(const Input &match, Builder &builder) {
    (builder.*Step)(match.string_view());
  }
};
template <class Rule> struct Action : grammar::nothing<Rule> {};
template <> struct Action<grammar::Number> : Call<&Builder::push_number> {};
template <> struct Action<grammar::Text> : Call<&Builder::push_text> {};
template <> struct Action<grammar::Name> : Call<&Builder::push_parameter> {};
template <> struct Action<grammar::Not> : Call<&Builder::apply_not> {};
template <> struct Action<grammar::Minus> : Call<&Builder::apply_minus> {};
template <class Symbol, class Right>
struct Action<grammar::Infix<Symbol, Right>> : Call<&Builder::apply_binary> {};

} // namespace

Constraint::Constraint(const runtime::JsonValue &source,
                       const Parameters &parameters)
    : written(source.text()) {
  Builder builder{parameters};
  try {
    grammar::parse<grammar::Whole, Action, grammar::Control>(
        grammar::memory_input(written, ""), builder);
  } catch (const grammar::parse_error &error) {
    const std::string rest = written.substr(error.positions().front().byte);
    source.reject_text(std::string(error.message()) + " at " +
                       (rest.empty() ? "the end" : excerpt(rest)));
  } catch (const std::invalid_argument &error) {
    source.reject_text(error.what());
  }
  if (builder.stack.back().type != Expression::condition)
    source.reject_text("it compares nothing");
  evaluate = builder.pop().evaluate;
  last = builder.last_parameter;
}

} // namespace apollo::tune
