// The syntax of a constraint, for PEGTL. It has C's precedence.
#pragma once

#include <tao/pegtl.hpp>

namespace apollo::tune::grammar {

using namespace tao::pegtl;

struct Operand;
struct Disjunction;

struct Blanks : star<one<' ', '\t', '\n'>> {};
struct Exponent : seq<one<'e', 'E'>, opt<one<'+', '-'>>, plus<digit>> {};
struct Number : seq<plus<sor<digit, one<'.'>>>, opt<Exponent>> {};
struct Name : identifier {};
struct EndOfText : one<'\''> {};
struct Text : seq<one<'\''>, star<not_one<'\''>>, EndOfText> {};
struct EndOfGroup : one<')'> {};
struct Group : seq<one<'('>, Disjunction, EndOfGroup> {};
struct Not : seq<one<'!'>, Operand> {};
struct Minus : seq<one<'-'>, Operand> {};
struct Primary : sor<Group, Not, Minus, Text, Name, Number> {};
struct Operand : seq<Blanks, Primary, Blanks> {};

template <class Symbol, class Right> struct Infix : seq<Symbol, Right> {};
template <class Symbol, class Side>
using LeftAssociative = seq<Side, star<Infix<Symbol, Side>>>;

struct Relation : sor<seq<one<'=', '!', '<', '>'>, one<'='>>, one<'<', '>'>> {};
struct Product : LeftAssociative<one<'*', '/', '%'>, Operand> {};
struct Sum : LeftAssociative<one<'+', '-'>, Product> {};
struct Comparison : LeftAssociative<Relation, Sum> {};
struct Conjunction : LeftAssociative<two<'&'>, Comparison> {};
struct Disjunction : LeftAssociative<two<'|'>, Conjunction> {};
struct Whole : seq<Disjunction, eof> {};

/// A rule that has a message must match, so the parser never backtracks over
/// an operand.
template <class Rule> inline constexpr const char *error = nullptr;
template <>
inline constexpr auto error<Primary> =
    "expected a parameter, a number or 'text'";
template <> inline constexpr auto error<EndOfText> = "a quote is not closed";
template <> inline constexpr auto error<EndOfGroup> = "a \"(\" is not closed";
template <>
inline constexpr auto error<eof> =
    "expected an operator (== != < <= > >= && || + - * / %)";

struct Errors {
  template <class Rule> static constexpr const char *message = error<Rule>;
};
template <class Rule> using Control = must_if<Errors>::control<Rule>;

} // namespace apollo::tune::grammar
