// Derives a kernel's key from its type. The passes of the compiler instantiate
// templates in different orders, so the order of meeting would not do.
#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
} // namespace clang

namespace apollo {

/// Sets each `detail::Identity` as it is instantiated, and passes all on.
std::unique_ptr<clang::ASTConsumer>
withKeys(std::unique_ptr<clang::ASTConsumer> Next);

} // namespace apollo
