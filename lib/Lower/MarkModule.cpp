#include "Lower/MarkModule.h"

#include "IR/LibraryFunctions.h"
#include "IR/Marks.h"
#include "Lower/TargetUses.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/GlobalDecl.h"
#include "clang/Basic/SourceManager.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Regex.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace clang;

namespace apollo {
namespace {

/// Whether code at the end of the file can name it and take its address.
bool isNameable(const VarDecl &Variable) {
  if (Variable.getTLSKind() != VarDecl::TLS_None ||
      Variable.getType()->isReferenceType() ||
      Variable.getType()->isIncompleteType() ||
      isa<VarTemplateSpecializationDecl>(Variable))
    return false;
  const NamedDecl *Member = &Variable;
  while (Member->getIdentifier() != nullptr &&
         Member->getAccess() != AS_private &&
         Member->getAccess() != AS_protected) {
    const DeclContext *Scope = Member->getDeclContext()->getRedeclContext();
    if (Scope->isFileContext())
      return true;
    Member = dyn_cast<RecordDecl>(Scope);
    if (Member == nullptr || isa<ClassTemplateSpecializationDecl>(Member))
      return false;
  }
  return false;
}

/// Such as a lambda without captures, which is the same however it is filled.
bool isEmptyObject(const llvm::GlobalVariable &Global) {
  return Global.hasInitializer() &&
         Global.getDataLayout().getTypeAllocSize(Global.getValueType()) == 1 &&
         (Global.getInitializer()->isNullValue() ||
          isa<llvm::UndefValue>(Global.getInitializer()));
}

/// Says how the device comes by it, which matters if it is a constant.
const char *definitionMark(const llvm::GlobalVariable &Global,
                           const VarDecl *Variable) {
  if (Global.getName().starts_with("_ZZ") ||
      (Variable != nullptr && Variable->isStaticLocal()))
    return isEmptyObject(Global) ? OnDeviceMark : StaticLocalMark;
  if (Global.getName().starts_with("_ZTA")) // A template's argument.
    return OnDeviceMark;
  if (Variable == nullptr || Global.isThreadLocal() ||
      Global.hasAvailableExternallyLinkage())
    return nullptr;
  const auto Declared = OMPDeclareTargetDeclAttr::getActiveAttr(Variable);
  if (!Declared)
    return UndefinedMark;
  return Variable->isConstexpr() &&
                 (*Declared)->getMapType() != OMPDeclareTargetDeclAttr::MT_Link
             ? OnDeviceMark
             : nullptr;
}

void markVariable(llvm::GlobalVariable &Global, const VarDecl *Variable,
                  const llvm::SmallPtrSetImpl<const VarDecl *> &Captured) {
  if (const char *Mark = definitionMark(Global, Variable))
    Global.addAttribute(Mark);
  if (Variable == nullptr || !isNameable(*Variable->getMostRecentDecl()))
    return;

  PrintingPolicy Printing = Variable->getASTContext().getPrintingPolicy();
  Printing.SuppressUnwrittenScope = true;
  std::string Name = "::";
  llvm::raw_string_ostream Out(Name);
  Variable->printQualifiedName(Out, Printing);
  Global.addAttribute(NameMark, Name);
  const auto Declared = OMPDeclareTargetDeclAttr::getActiveAttr(Variable);
  if (Declared &&
      (*Declared)->getMapType() != OMPDeclareTargetDeclAttr::MT_Link)
    Global.addAttribute(DeclareTargetMark);
  if (!Declared && Captured.contains(Variable->getCanonicalDecl()))
    Global.addAttribute(CapturedMark);
}

void foldToTrue(llvm::Function &Query) {
  for (llvm::User *Use : llvm::make_early_inc_range(Query.users())) {
    auto *Call = dyn_cast<llvm::CallBase>(Use);
    if (Call == nullptr)
      continue;
    llvm::BasicBlock *Block = Call->getParent();
    Call->replaceAllUsesWith(llvm::ConstantInt::getTrue(Call->getType()));
    Call->eraseFromParent();
    llvm::ConstantFoldTerminator(Block);
  }
}

void markApolloFunction(llvm::Function &F, const FunctionDecl &Function) {
  const std::string Name = Function.getNameAsString();
  if (Name == "is_analysed") {
    llvm::SmallPtrSet<llvm::Function *, 16> Callers;
    for (llvm::User *Use : F.users())
      if (auto *Call = dyn_cast<llvm::CallBase>(Use))
        Callers.insert(Call->getFunction());
    foldToTrue(F);
    for (llvm::Function *Caller : Callers)
      llvm::removeUnreachableBlocks(*Caller);
  } else if (Name == "note_contribution" || Name == "note_total") {
    const auto *Arguments = Function.getTemplateSpecializationArgs();
    F.deleteBody();
    F.setComdat(nullptr);
    F.setOnlyAccessesInaccessibleMemory();
    F.setWillReturn();
    F.addFnAttr(ReducerMark,
                Arguments == nullptr
                    ? ""
                    : Arguments->get(0).getAsType().getAsString(
                          Function.getASTContext().getPrintingPolicy()));
  }
}

void markFunction(llvm::Function &F, const FunctionDecl &Function) {
  if (F.getName().starts_with("_ZN6apollo6detail"))
    return markApolloFunction(F, Function);
  // omp.h gives the host a body that returns 1.
  if (F.getName().contains("omp_is_initial_device")) {
    F.deleteBody();
    F.setComdat(nullptr);
    F.addFnAttr(DeclareTargetMark);
  } else if (Function.hasAttr<OMPDeclareVariantAttr>() ||
             F.getName().contains("$ompvariant")) {
    F.addFnAttr(VariantMark);
  } else if (const auto Declared =
                 OMPDeclareTargetDeclAttr::getActiveAttr(&Function);
             Declared && F.isDeclaration() &&
             (*Declared)->getDevType() != OMPDeclareTargetDeclAttr::DT_Host) {
    F.addFnAttr(DeclareTargetMark);
  }
}

void markIfElsewhere(llvm::Function &F, const FunctionDecl &Function) {
  const SourceManager &Sources = Function.getASTContext().getSourceManager();
  // Whichever way their headers are found, these are no part of a program.
  static const llvm::Regex OfLibrary(
      "^(_ZNK?(6apollo|4RAJA|4camp)|omp_|P?MPI_|_[^Z])");
  if (F.isDeclaration() && !Function.isImplicit() &&
      !Sources.isInSystemHeader(Function.getFirstDecl()->getLocation()) &&
      !OfLibrary.match(F.getName()))
    F.addFnAttr(ElsewhereMark);
}

void markStaticLocals(llvm::Function &F, const FunctionDecl &Function,
                      CodeGenerator &Generator) {
  const FunctionDecl *Definition = Function.getDefinition();
  if (Definition == nullptr || F.isDeclaration())
    return;
  for (const Decl *Member : Definition->decls())
    if (const auto *Local = dyn_cast<VarDecl>(Member);
        Local != nullptr && Local->isStaticLocal())
      F.addFnAttr((DefinesMark + Generator.GetMangledName(Local)).str());
}

/// LLVM 19 would look for these in a C library, which an AMD GPU lacks.
void markIfNotOnAmd(llvm::Function &F) {
  static const llvm::Regex RoundsToLong(R"(^(llvm\.)?ll?(rint|round)(f?$|\.))");
  if (isReporting(F))
    F.addFnAttr(NotOnAmdMark, "define NDEBUG, and print after the loop");
  else if (F.isDeclaration() && RoundsToLong.match(F.getName()))
    F.addFnAttr(NotOnAmdMark, "convert the result of rint or round");
}

} // namespace

void markModule(CodeGenerator &Generator, ASTContext &Context) {
  llvm::Module &M = *Generator.GetModule();
  const bool HasTargetRegions = llvm::any_of(M, [](const llvm::Function &F) {
    return F.getName().starts_with("__omp_offloading_");
  });
  llvm::SmallPtrSet<const VarDecl *, 8> Captured;
  if (HasTargetRegions)
    Captured = globalsInTargetRegions(Context);
  for (llvm::GlobalVariable &Global : M.globals())
    markVariable(Global,
                 dyn_cast_or_null<VarDecl>(
                     Generator.GetDeclForMangledName(Global.getName())),
                 Captured);
  for (llvm::Function &F : M)
    if (const auto *Function = dyn_cast_or_null<FunctionDecl>(
            Generator.GetDeclForMangledName(F.getName()))) {
      markFunction(F, *Function);
      markIfElsewhere(F, *Function);
      markStaticLocals(F, *Function, Generator);
    }
  if (llvm::any_of(Context.getLangOpts().OMPTargetTriples,
                   [](const llvm::Triple &T) { return T.isAMDGPU(); }))
    for (llvm::Function &F : M)
      markIfNotOnAmd(F);
}

} // namespace apollo
