#include "Lower/ReducerNotes.h"

#include "IR/Marks.h"

#include "clang/AST/ASTContext.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace clang;

namespace apollo {
namespace {

void addNote(llvm::IRBuilder<> &Builder, llvm::Function &Member,
             StringRef Library, StringRef Meaning) {
  llvm::FunctionCallee Callee = Member.getParent()->getOrInsertFunction(
      ("apollo.reducer." + Library + "." + Meaning).str(), Builder.getVoidTy(),
      Builder.getPtrTy());
  auto *Note = cast<llvm::Function>(Callee.getCallee());
  Note->setOnlyAccessesInaccessibleMemory();
  Note->setDoesNotThrow();
  Note->setWillReturn();
  Note->addFnAttr(ReducerMark, Meaning);
  Note->addFnAttr(ReducerLibraryMark, Library);
  Builder.CreateCall(Note, Member.getArg(0));
}

void noteFirst(llvm::Function &Member, StringRef Library, StringRef Meaning) {
  llvm::IRBuilder<> Builder(
      &*Member.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  addNote(Builder, Member, Library, Meaning);
}

/// Null unless it is a member function that has code.
const CXXMethodDecl *memberOf(const llvm::Function &F,
                              CodeGenerator &Generator) {
  return F.isDeclaration() ? nullptr
                           : dyn_cast_or_null<CXXMethodDecl>(
                                 Generator.GetDeclForMangledName(F.getName()));
}

/// Returns the note, which is all that is left of the member.
llvm::Instruction *noteOnly(llvm::Function &Member, StringRef Library,
                            StringRef Meaning) {
  const auto Linkage = Member.getLinkage();
  Member.deleteBody();
  Member.setLinkage(Linkage);
  llvm::IRBuilder<> Builder(
      llvm::BasicBlock::Create(Member.getContext(), "", &Member));
  addNote(Builder, Member, Library, Meaning);
  return Builder.CreateRetVoid()->getPrevNode();
}

/// It still reads the term, which may lie in an array.
void replaceCombine(llvm::Function &Combine, const CXXMethodDecl &Method,
                    StringRef Library) {
  const auto Bits = static_cast<unsigned>(Method.getASTContext().getTypeSize(
      Method.getParamDecl(0)->getType().getNonReferenceType()));
  llvm::IRBuilder<> Builder(noteOnly(Combine, Library, HeldContribution));
  Builder.CreateAlignedLoad(Builder.getIntNTy(Bits), Combine.getArg(1),
                            llvm::Align());
}

bool isOrExtendsHolder(const CXXRecordDecl &Class, HolderTest HoldsTotal) {
  return HoldsTotal(&Class) ||
         llvm::any_of(Class.bases(), [&](const CXXBaseSpecifier &Base) {
           return HoldsTotal(Base.getType()->getAsCXXRecordDecl());
         });
}

} // namespace

void noteHeldReducers(CodeGenerator &Generator, StringRef Library,
                      HolderTest HoldsTotal) {
  for (llvm::Function &F : *Generator.GetModule()) {
    const CXXMethodDecl *Method = memberOf(F, Generator);
    if (Method == nullptr)
      continue;
    // Apollo merges the totals itself, in an order of its own.
    if (isa<CXXDestructorDecl>(Method) &&
        isOrExtendsHolder(*Method->getParent(), HoldsTotal))
      noteOnly(F, Library, HeldConstruction);
    if (!HoldsTotal(Method->getParent()))
      continue;
    if (Method->getNameAsString() == "combine")
      replaceCombine(F, *Method, Library);
    else if (!isa<CXXDestructorDecl>(Method))
      noteFirst(F, Library,
                isa<CXXConstructorDecl>(Method) ? HeldConstruction : "");
  }
}

void noteArrayReducers(CodeGenerator &Generator, StringRef Library,
                       HolderTest HoldsArray) {
  for (llvm::Function &F : *Generator.GetModule()) {
    const CXXMethodDecl *Method = memberOf(F, Generator);
    if (Method == nullptr || Method->isStatic() ||
        !HoldsArray(Method->getParent()))
      continue;
    const std::string Name = Method->getNameAsString();
    if (isa<CXXConstructorDecl, CXXDestructorDecl>(Method))
      noteOnly(F, Library, HeldConstruction);
    // Without a parameter it can only tell what all copies have in common.
    else if (Method->getNumParams() != 0)
      noteFirst(F, Library, Name == "combine" ? HeldContribution : "");
  }
}

} // namespace apollo
