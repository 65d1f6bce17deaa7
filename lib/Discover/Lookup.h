// Finds declarations by their names.
#pragma once

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"

namespace apollo {

/// Null if the scope is null too.
template <class Wanted>
Wanted *lookUp(const clang::DeclContext *Scope, llvm::StringRef Name) {
  return Scope == nullptr
             ? nullptr
             : Scope->lookup(&Scope->getParentASTContext().Idents.get(Name))
                   .template find_first<Wanted>();
}

/// Null unless the file has it. The path is as in `apollo::detail`.
inline clang::NamespaceDecl *namespaceAt(llvm::StringRef Path,
                                         clang::ASTContext &Context) {
  const auto [Outer, Inner] = Path.rsplit("::");
  return Inner.empty()
             ? lookUp<clang::NamespaceDecl>(Context.getTranslationUnitDecl(),
                                            Outer)
             : lookUp<clang::NamespaceDecl>(namespaceAt(Outer, Context), Inner);
}

/// Null unless the class is an instance of the template of that full name.
inline const clang::ClassTemplateSpecializationDecl *
instanceOf(llvm::StringRef Template, const clang::CXXRecordDecl *Class) {
  const auto *Instance =
      llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(Class);
  return Instance != nullptr && Template.ends_with(Instance->getName()) &&
                 Instance->getQualifiedNameAsString() == Template
             ? Instance
             : nullptr;
}

} // namespace apollo
