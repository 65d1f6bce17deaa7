// Tells apollo/detail/raja/parts.hpp what a closure holds, which C++ cannot
// ask.
#pragma once

namespace clang {
class ClassTemplateSpecializationDecl;
} // namespace clang

namespace apollo {

/// Does nothing unless the class is a `Part` or a `Reflected` that has just
/// been instantiated.
void fillInReflection(clang::ClassTemplateSpecializationDecl &Class);

} // namespace apollo
