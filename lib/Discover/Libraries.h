// Tells the user's code from that of the libraries that run loops.
#pragma once

#include "clang/AST/Type.h"
#include "clang/Basic/SourceLocation.h"

#include <map>
#include <string>
#include <vector>

namespace clang {
class FieldDecl;
} // namespace clang

namespace apollo {

/// A class template that keeps the user's callable in a member named `body`.
struct BodyWrapper {
  llvm::StringRef Template; ///< Its qualified name.
  unsigned Argument;        ///< The one that is the callable's type.
};

struct Library {
  /// Its namespace, whose outermost name is the folder of its headers.
  llvm::StringRef Name;
  /// A template in that namespace, whose file shows where the folder is.
  llvm::StringRef KnownTemplate;
  std::vector<BodyWrapper> Wrappers;
};

/// What the user calls the members of a wrapper that stand for variables.
using MemberNames = std::map<const clang::FieldDecl *, std::string>;

/// Those of one parsed file.
class Libraries {
public:
  /// Starts with Apollo's headers, on which every kernel builds.
  explicit Libraries(clang::ASTContext &Context);
  void add(const Library &Other);

  /// Whether the code there is in none of them, nor in a system header.
  bool isUserCode(clang::SourceLocation Location) const;
  /// What the user gave, without the wrappers around it.
  clang::QualType callableIn(clang::QualType Body) const;
  /// Whether it is a wrapper, or a box's bounds.
  bool isPartOfLoop(const clang::CXXRecordDecl &Record) const;

  clang::ASTContext &context() const { return Context; }

  /// Only in a copy that serves one loop.
  MemberNames Members;

private:
  clang::ASTContext &Context;
  llvm::SmallVector<llvm::StringRef, 2> Folders;
  std::vector<BodyWrapper> Wrappers;
};

} // namespace apollo
