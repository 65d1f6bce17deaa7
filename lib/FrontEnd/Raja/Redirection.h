// Some of RAJA's entry points reach their back end by a qualified call, which
// no later overload can take. So before those templates are instantiated, a
// call of
//
//   impl::sort::stable(...)      or      Execute::exec(...)
//
// in them becomes one of Apollo's headers, if they have a function of that
// name:
//
//   redirected::sort::stable(...)   or   redirected::exec<Execute>(...)
#pragma once

namespace clang {
class ASTContext;
} // namespace clang

namespace apollo {

void redirectRajaCalls(clang::ASTContext &Context);

} // namespace apollo
