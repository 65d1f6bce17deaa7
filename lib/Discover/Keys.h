// Derives a kernel's key from its type. The passes of the compiler instantiate
// templates in different orders, so the order of meeting would not do.
#pragma once

#include <memory>
#include <vector>

namespace clang {
class ASTConsumer;
} // namespace clang

namespace apollo {

using Consumers = std::vector<std::unique_ptr<clang::ASTConsumer>>;

/// Sets each `detail::Identity` as it is instantiated, and passes all on to the
/// others in turn.
std::unique_ptr<clang::ASTConsumer>
withKeys(Consumers Observers, std::unique_ptr<clang::ASTConsumer> Last);

} // namespace apollo
