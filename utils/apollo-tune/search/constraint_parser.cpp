// Parses a constraint by precedence climbing, and checks its types.
#include "search/constraint.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace apollo::tune {

class ConstraintParser {
public:
  ConstraintParser(const runtime::JsonValue &source,
                   const Parameters &parameters, Constraint &result)
      : source(source), parameters(parameters), result(result),
        rest(source.text()) {}

  void parse() {
    const Operand whole = expression(0);
    if (!rest.empty())
      reject("expected an operator (== != < <= > >= && || + - * / %) at " +
             runtime::excerpt(rest));
    if (whole.type != Type::condition)
      reject("it compares nothing");
  }

private:
  using Operation = Constraint::Operation;
  /// A parameter is `mixed` if only some of its values are numbers.
  enum class Type : std::uint8_t { condition, number, text, mixed };

  struct Operand {
    std::size_t term;
    Type type;
  };

  struct Infix {
    std::string_view symbol;
    int precedence;
    Operation operation;
  };
  static constexpr int comparing = 3;
  static constexpr std::array<Infix, 13> infixes{
      {{"||", 1, Operation::either},
       {"&&", 2, Operation::both},
       {"==", comparing, Operation::equal},
       {"!=", comparing, Operation::equal},
       {"<=", comparing, Operation::at_most},
       {">=", comparing, Operation::at_most},
       {"<", comparing, Operation::less},
       {">", comparing, Operation::less},
       {"+", 4, Operation::add},
       {"-", 4, Operation::subtract},
       {"*", 5, Operation::multiply},
       {"/", 5, Operation::divide},
       {"%", 5, Operation::remainder}}};

  [[noreturn]] void reject(const std::string &cause) const {
    source.reject("in " + runtime::excerpt(source.text()) + ": " + cause);
  }

  bool sees(std::string_view symbol) {
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t\n"), rest.size()));
    return runtime::starts_with(rest, symbol);
  }

  bool takes(std::string_view symbol) {
    const bool is_there = sees(symbol);
    rest.remove_prefix(is_there ? symbol.size() : 0);
    return is_there;
  }

  Operand emit(Constraint::Term term, Type type) {
    result.terms.push_back(std::move(term));
    return {result.terms.size() - 1, type};
  }

  Operand expression(int weaker) {
    Operand left = operand();
    while (true) {
      const auto *infix =
          std::find_if(infixes.begin(), infixes.end(),
                       [&](const Infix &one) { return sees(one.symbol); });
      if (infix == infixes.end() || infix->precedence <= weaker)
        return left;
      takes(infix->symbol);
      left = apply(*infix, left, expression(infix->precedence));
    }
  }

  Operand operand() {
    if (takes("(")) {
      const Operand inner = expression(0);
      if (!takes(")"))
        reject("a \"(\" is not closed");
      return inner;
    }
    if (takes("!")) {
      const Operand inner = operand();
      if (inner.type != Type::condition)
        reject("\"!\" needs a condition in parentheses");
      return emit({Operation::opposite, inner.term}, Type::condition);
    }
    if (takes("-")) {
      const Operand zero = emit({Operation::literal}, Type::number);
      return apply({"-", comparing + 1, Operation::subtract}, zero, operand());
    }
    if (takes("'"))
      return quoted_text();
    return name_length(rest) > 0 ? parameter() : number();
  }

  Operand quoted_text() {
    const std::size_t length = rest.find('\'');
    if (length == rest.npos)
      reject("a quote is not closed");
    const Value value{std::string(rest.substr(0, length)), 0};
    rest.remove_prefix(length + 1);
    return emit({Operation::literal, 0, 0, value}, Type::text);
  }

  Operand parameter() {
    const std::string_view name = rest.substr(0, name_length(rest));
    rest.remove_prefix(name.size());
    const auto index = find_parameter(parameters, name);
    if (!index)
      reject(runtime::excerpt(name) +
             " is not a parameter; text goes in 'single quotes'");
    result.last = std::max(result.last, *index);
    const auto &values = parameters[*index].values;
    const auto is_text = [](const Value &one) {
      return std::isnan(one.number);
    };
    Type type = Type::number;
    if (std::any_of(values.begin(), values.end(), is_text))
      type = std::all_of(values.begin(), values.end(), is_text) ? Type::text
                                                                : Type::mixed;
    return emit({Operation::parameter, *index}, type);
  }

  Operand number() {
    double value = 0;
    const auto [end, error] =
        std::from_chars(rest.data(), rest.data() + rest.size(), value);
    if (error != std::errc())
      reject("expected a parameter, a number or 'text' at " +
             (rest.empty() ? "the end" : runtime::excerpt(rest)));
    rest.remove_prefix(static_cast<std::size_t>(end - rest.data()));
    return emit({Operation::literal, 0, 0, {"", value}}, Type::number);
  }

  Operand apply(const Infix &infix, Operand left, Operand right) {
    const auto either_is = [&](Type type) {
      return left.type == type || right.type == type;
    };
    const std::string symbol = runtime::excerpt(infix.symbol);
    Operation operation = infix.operation;
    if (infix.precedence < comparing) {
      if (left.type != Type::condition || right.type != Type::condition)
        reject(symbol + " needs a comparison on each side");
    } else if (either_is(Type::condition)) {
      reject(symbol + " cannot take a comparison: join those with && or ||");
    } else if (operation == Operation::equal &&
               (either_is(Type::text) ||
                (left.type == Type::mixed && right.type == Type::mixed))) {
      operation = Operation::same_text;
      check_text(left, right);
      check_text(right, left);
    } else if (either_is(Type::text)) {
      reject(symbol + " needs numbers, not text");
    }
    if (infix.symbol.front() == '>')
      std::swap(left, right);
    const Operand applied =
        emit({operation, left.term, right.term},
             infix.precedence > comparing ? Type::number : Type::condition);
    return infix.symbol == "!="
               ? emit({Operation::opposite, applied.term}, Type::condition)
               : applied;
  }

  /// A misspelt value would silently never match.
  void check_text(Operand one, Operand other) const {
    const Constraint::Term &term = result.terms[one.term];
    const Constraint::Term &partner = result.terms[other.term];
    if (term.operation == Operation::parameter)
      return;
    if (one.type != Type::text || partner.operation != Operation::parameter)
      reject("text can be compared only with a parameter");
    const Parameter &compared = parameters[partner.left];
    if (std::none_of(compared.values.begin(), compared.values.end(),
                     [&](const Value &value) {
                       return value.text == term.literal.text;
                     }))
      reject(runtime::excerpt(term.literal.text) + " is not a value of " +
             runtime::excerpt(compared.name));
  }

  const runtime::JsonValue &source;
  const Parameters &parameters;
  Constraint &result;
  std::string_view rest;
};

Constraint::Constraint(const runtime::JsonValue &source,
                       const Parameters &parameters)
    : written(source.text()) {
  ConstraintParser(source, parameters, *this).parse();
}

} // namespace apollo::tune
