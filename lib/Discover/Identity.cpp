#include "Discover/Identity.h"

#include "Support/Versions.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/Mangle.h"
#include "clang/AST/RecordLayout.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace apollo {
namespace {

void collectTypes(ArrayRef<TemplateArgument> Arguments,
                  SmallVectorImpl<QualType> &Types) {
  for (const TemplateArgument &Argument : Arguments) {
    if (Argument.getKind() == TemplateArgument::Type)
      Types.push_back(Argument.getAsType());
    else if (Argument.getKind() == TemplateArgument::Pack)
      collectTypes(Argument.getPackAsArray(), Types);
  }
}

/// Empty unless the scope is an instance of a template.
SmallVector<QualType> typeArgumentsOf(const DeclContext *Scope) {
  const TemplateArgumentList *Arguments = nullptr;
  if (const auto *Function = dyn_cast<FunctionDecl>(Scope))
    Arguments = Function->getTemplateSpecializationArgs();
  else if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(Scope))
    Arguments = &Class->getTemplateArgs();
  SmallVector<QualType> Types;
  if (Arguments != nullptr)
    collectTypes(Arguments->asArray(), Types);
  return Types;
}

/// With each level of macro, to tell two lambdas of one expansion apart.
void printPlace(SourceLocation Location, const SourceManager &Sources,
                llvm::raw_ostream &Out) {
  const PresumedLoc At =
      Sources.getPresumedLoc(Sources.getSpellingLoc(Location));
  if (At.isValid())
    Out << '@' << At.getLine() << ':' << At.getColumn();
  if (Location.isMacroID())
    printPlace(Sources.getImmediateExpansionRange(Location).getBegin(), Sources,
               Out);
}

/// The classes before it in its function that have its place too, as when a
/// file is included there twice.
std::size_t earlierDuplicatesOf(const CXXRecordDecl &Local) {
  const SourceManager &Sources = Local.getASTContext().getSourceManager();
  const auto OffsetOf = [&](const Decl &Declared) {
    return Sources.getFileOffset(
        Sources.getExpansionLoc(Declared.getLocation()));
  };
  std::size_t Count = 0;
  for (const Decl *Member : Local.getDeclContext()->decls()) {
    if (Member == &Local)
      break;
    if (isa<CXXRecordDecl>(Member) && OffsetOf(*Member) == OffsetOf(Local))
      ++Count;
  }
  return Count;
}

/// Only what it holds by value is sure to be instantiated in every pass.
void printLayout(QualType Type, ASTContext &Context, llvm::raw_ostream &Out) {
  Out << Type.getCanonicalType().getAsString(withoutPlaces(Context)) << ';';
  const CXXRecordDecl *Record = Type->getAsCXXRecordDecl();
  if (Record == nullptr || !Record->hasDefinition() || Record->isInvalidDecl())
    return;
  const ASTRecordLayout &Layout = Context.getASTRecordLayout(Record);
  Out << Layout.getSize().getQuantity() << '{';
  for (const CXXBaseSpecifier &Base : Record->bases())
    printLayout(Base.getType(), Context, Out);
  for (const FieldDecl *Field : Record->fields()) {
    Out << Layout.getFieldOffset(Field->getFieldIndex()) << ':';
    printLayout(Field->getType(), Context, Out);
  }
  Out << '}';
}

/// The local types that a body is made from, such as the lambda given to a
/// wrapper, and the functions that hold them.
struct Origins {
  explicit Origins(const ASTContext &Context)
      : Printing(withoutPlaces(Context)) {}

  void add(QualType Type) {
    const CXXRecordDecl *Record =
        Type.getNonReferenceType()->getAsCXXRecordDecl();
    if (Record == nullptr || !Seen.insert(Record).second)
      return;
    Records.push_back(Record);
    llvm::raw_string_ostream Out(Functions);
    for (const DeclContext *Scope = Record; !Scope->isFileContext();
         Scope = Scope->getParent()) {
      if (const auto *Function = dyn_cast<FunctionDecl>(Scope)) {
        Function->getNameForDiagnostic(Out, Printing, /*Qualified=*/true);
        Out << Function->getType().getAsString(Printing);
      }
      for (const QualType Argument : typeArgumentsOf(Scope))
        add(Argument);
    }
  }

  PrintingPolicy Printing;
  llvm::SmallPtrSet<const CXXRecordDecl *, 8> Seen;
  std::string Functions;
  std::vector<const CXXRecordDecl *> Records;
};

} // namespace

PrintingPolicy withoutPlaces(const ASTContext &Context) {
  PrintingPolicy Printing = Context.getPrintingPolicy();
  Printing.AnonymousTagLocations = false;
  Printing.SuppressUnwrittenScope = true;
  printCanonically(Printing);
  return Printing;
}

std::uint64_t identityOf(QualType Kernel, ASTContext &Context) {
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  // Clang's own would number local types in the order in which it met them.
  const std::unique_ptr<MangleContext> Mangler(Context.createMangleContext());
  Mangler->mangleCanonicalTypeName(Kernel, Out);
  Origins Parts(Context);
  Parts.add(Kernel);
  for (const CXXRecordDecl *Record : Parts.Records) {
    const bool IsLocal = Record->getDeclContext()->isFunctionOrMethod();
    if (IsLocal || Record->getIdentifier() == nullptr)
      printPlace(Record->getLocation(), Context.getSourceManager(), Out);
    if (IsLocal)
      Out << '#' << earlierDuplicatesOf(*Record);
  }
  return llvm::xxh3_64bits(Text);
}

std::uint64_t fingerprintOf(const Kernel &K, ASTContext &Context) {
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  printLayout(K.Body, Context, Out);
  if (K.Callable != K.Body)
    printLayout(K.Callable, Context, Out);
  return llvm::xxh3_64bits(Text);
}

std::vector<std::string> loopIdsOf(ArrayRef<SourceLoop> Loops,
                                   ASTContext &Context) {
  const PrintingPolicy Printing = withoutPlaces(Context);
  const SourceManager &Sources = Context.getSourceManager();
  std::vector<std::string> Texts(Loops.size());
  std::vector<std::vector<SourceLocation>> Places(Loops.size());
  std::vector<std::size_t> Order;
  for (const auto &[Number, Loop] : llvm::enumerate(Loops)) {
    if (Loop.Bound == nullptr)
      continue;
    const Kernel &K = *Loop.Bound;
    Order.push_back(Number);
    llvm::raw_string_ostream Out(Texts[Number]);
    Out << llvm::sys::path::filename(
        Sources.getPresumedLoc(Loop.Site.Location).getFilename());
    if (const FunctionDecl *Enclosing = Loop.Site.Enclosing) {
      Enclosing->getNameForDiagnostic(Out, Printing, /*Qualified=*/true);
      Out << Enclosing->getType().getAsString(Printing);
    }
    Origins Body(Context);
    Body.add(K.Body);
    Out << nameOf(Loop.Contract.Runs) << K.Index.getAsString(Printing)
        << K.Body.getAsString(Printing) << Body.Functions;
    for (const CXXRecordDecl *Record : Body.Records)
      if (Record->getLocation().isValid())
        Places[Number].push_back(Record->getLocation());
  }

  // Kernels that are described alike are numbered in source order.
  llvm::sort(Order, [&](std::size_t A, std::size_t B) {
    if (Places[A] == Places[B])
      return isMetBefore(*Loops[A].Bound, *Loops[B].Bound);
    return std::lexicographical_compare(
        Places[A].begin(), Places[A].end(), Places[B].begin(), Places[B].end(),
        BeforeThanCompare<SourceLocation>(Context.getSourceManager()));
  });
  llvm::StringMap<unsigned> Earlier;
  std::vector<std::string> Ids(Loops.size());
  for (const std::size_t I : Order)
    Ids[I] = llvm::utohexstr(
        llvm::xxh3_64bits(Texts[I] + std::to_string(Earlier[Texts[I]]++)),
        /*LowerCase=*/true, 16);
  return Ids;
}

std::string functionNameOf(const FunctionDecl *Function) {
  if (Function == nullptr)
    return "(namespace scope)";
  std::string Name;
  llvm::raw_string_ostream Out(Name);
  Function->printQualifiedName(Out, withoutPlaces(Function->getASTContext()));
  return Name;
}

} // namespace apollo
