#include "Discover/Libraries.h"

#include "Discover/Lookup.h"

#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace apollo {
namespace {

/// Up to and including the last `Folder` in the path of a declaration's file.
StringRef folderOf(const Decl *Declared, StringRef Folder,
                   const SourceManager &Sources) {
  if (Declared == nullptr)
    return "";
  const StringRef Path =
      Sources.getPresumedLoc(Declared->getLocation()).getFilename();
  const std::size_t At = Path.rfind(Folder);
  return At == StringRef::npos ? Path : Path.take_front(At + Folder.size());
}

} // namespace

Libraries::Libraries(ASTContext &Context) : Context(Context) {
  add({"apollo::detail",
       "Loop",
       {{"apollo::detail::Boxed", 0}, {"apollo::detail::InBlocks", 0}}});
}

void Libraries::add(const Library &Other) {
  const StringRef Folder = folderOf(
      lookUp<TemplateDecl>(namespaceAt(Other.Name, Context),
                           Other.KnownTemplate),
      (Other.Name.split("::").first + "/").str(), Context.getSourceManager());
  if (!Folder.empty())
    Folders.push_back(Folder);
  llvm::append_range(Wrappers, Other.Wrappers);
}

bool Libraries::isUserCode(SourceLocation Location) const {
  const SourceManager &Sources = Context.getSourceManager();
  if (Location.isInvalid() || Sources.isInSystemHeader(Location))
    return false;
  const StringRef File = Sources.getPresumedLoc(Location).getFilename();
  return llvm::none_of(
      Folders, [&](StringRef Folder) { return File.starts_with(Folder); });
}

QualType Libraries::callableIn(QualType Body) const {
  for (const auto &[Template, Argument] : Wrappers)
    if (const auto *Wrapper = instanceOf(Template, Body->getAsCXXRecordDecl()))
      return callableIn(Wrapper->getTemplateArgs()[Argument]
                            .getAsType()
                            .getNonReferenceType());
  return Body;
}

bool Libraries::isPartOfLoop(const CXXRecordDecl &Record) const {
  return instanceOf("apollo::detail::Box", &Record) != nullptr ||
         llvm::any_of(Wrappers, [&](const BodyWrapper &Wrapper) {
           return instanceOf(Wrapper.Template, &Record) != nullptr;
         });
}

} // namespace apollo
