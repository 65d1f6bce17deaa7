#pragma once

namespace clang {
class ASTContext;
class CodeGenerator;
} // namespace clang

namespace apollo {

/// Adds the attributes of IR/Marks.h. Also makes Apollo's headers take the
/// paths that they take on a device.
void markModule(clang::CodeGenerator &Generator, clang::ASTContext &Context);

} // namespace apollo
