#include "Discover/Identity.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/RecordLayout.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace apollo {
namespace {

PrintingPolicy withoutPlaces(const ASTContext &Context) {
  PrintingPolicy Printing = Context.getPrintingPolicy();
  Printing.AnonymousTagLocations = false;
  Printing.SuppressUnwrittenScope = true;
  Printing.PrintCanonicalTypes = true;
  return Printing;
}

class Fingerprinter {
public:
  explicit Fingerprinter(ASTContext &Context)
      : Context(Context), Printing(withoutPlaces(Context)), Out(Text) {}

  void describe(QualType Type) {
    Out << Type.getCanonicalType().getAsString(Printing) << ';';
    const QualType Named = Type.getNonReferenceType();
    const CXXRecordDecl *Record = Named->getAsCXXRecordDecl();
    if (Record == nullptr || !isUserCode(Record->getLocation(), Context) ||
        !Seen.insert(Record).second)
      return;
    describeScopes(Record);
    if (!Record->hasDefinition() || Record->isInvalidDecl() ||
        Record->isDependentType())
      return;

    const ASTRecordLayout &Layout = Context.getASTRecordLayout(Record);
    Out << Layout.getSize().getQuantity() << '{';
    for (const CXXBaseSpecifier &Base : Record->bases())
      describe(Base.getType());
    for (const FieldDecl *Field : Record->fields()) {
      Out << Layout.getFieldOffset(Field->getFieldIndex()) << ':';
      describe(Field->getType());
    }
    Out << '}';
  }

  std::uint64_t hash() const { return llvm::xxh3_64bits(Text); }

private:
  void describeScopes(const DeclContext *Scope) {
    for (; !Scope->isFileContext(); Scope = Scope->getParent()) {
      if (const auto *Function = dyn_cast<FunctionDecl>(Scope)) {
        Function->getNameForDiagnostic(Out, Printing, /*Qualified=*/false);
        if (const auto *Arguments = Function->getTemplateSpecializationArgs())
          describe(Arguments->asArray());
      } else if (const auto *Record = dyn_cast<CXXRecordDecl>(Scope)) {
        Record->getNameForDiagnostic(Out, Printing, /*Qualified=*/false);
        if (const auto *Instance =
                dyn_cast<ClassTemplateSpecializationDecl>(Record))
          describe(Instance->getTemplateArgs().asArray());
        if (Record->getIdentifier() == nullptr)
          describe(Record->getLocation());
      }
    }
  }

  void describe(ArrayRef<TemplateArgument> Arguments) {
    for (const TemplateArgument &Argument : Arguments) {
      if (Argument.getKind() == TemplateArgument::Type)
        describe(Argument.getAsType());
      else if (Argument.getKind() == TemplateArgument::Pack)
        describe(Argument.getPackAsArray());
    }
  }

  /// With each level of macro, to tell two lambdas of one expansion apart.
  void describe(SourceLocation Location) {
    const SourceManager &Sources = Context.getSourceManager();
    const PresumedLoc At =
        Sources.getPresumedLoc(Sources.getSpellingLoc(Location));
    if (At.isValid())
      Out << '@' << At.getLine() << ':' << At.getColumn();
    if (Location.isMacroID())
      describe(Sources.getImmediateExpansionRange(Location).getBegin());
  }

  ASTContext &Context;
  PrintingPolicy Printing;
  llvm::SmallPtrSet<const CXXRecordDecl *, 8> Seen;
  std::string Text;
  llvm::raw_string_ostream Out;
};

} // namespace

std::uint64_t fingerprintOf(const Kernel &K, ASTContext &Context) {
  Fingerprinter Print(Context);
  Print.describe(K.Body);
  return Print.hash();
}

std::vector<std::string> loopIdsOf(const std::vector<Kernel> &Kernels,
                                   ASTContext &Context) {
  const PrintingPolicy Printing = withoutPlaces(Context);
  llvm::StringMap<unsigned> Earlier;
  std::vector<std::string> Ids;
  for (const Kernel &K : Kernels) {
    std::string Text;
    llvm::raw_string_ostream Out(Text);
    Out << llvm::sys::path::filename(
        Context.getSourceManager().getPresumedLoc(K.Location).getFilename());
    if (K.Enclosing != nullptr) {
      K.Enclosing->getNameForDiagnostic(Out, Printing, /*Qualified=*/true);
      Out << K.Enclosing->getType().getAsString(Printing);
    }
    Out << nameOf(K.Runs) << K.Index.getAsString(Printing)
        << K.Body.getAsString(Printing);
    const unsigned Position = Earlier[Text]++;
    Out << Position;
    Ids.push_back(
        llvm::utohexstr(llvm::xxh3_64bits(Text), /*LowerCase=*/true, 16));
  }
  return Ids;
}

std::string functionNameOf(const Kernel &K, ASTContext &Context) {
  if (K.Enclosing == nullptr)
    return "(namespace scope)";
  std::string Name;
  llvm::raw_string_ostream Out(Name);
  K.Enclosing->printQualifiedName(Out, withoutPlaces(Context));
  return Name;
}

} // namespace apollo
