#include "FrontEnd/Raja/PrivateState.h"

#include "Analyse/PrivateVariables.h"
#include "Discover/Lookup.h"
#include "FrontEnd/Raja/Closure.h"
#include "FrontEnd/Raja/Reach.h"

#include "clang/AST/GlobalDecl.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Module.h"

using namespace clang;

namespace apollo {
namespace {

const FunctionDecl *declOf(const llvm::Function &Code,
                           CodeGenerator &Generator) {
  return dyn_cast_or_null<FunctionDecl>(
      Generator.GetDeclForMangledName(Code.getName()));
}

llvm::Function &codeOf(const CXXMethodDecl &Method, CodeGenerator &Generator) {
  return *Generator.GetModule()->getFunction(Generator.GetMangledName(&Method));
}

TeamCall meaningOfMember(const CXXMethodDecl &Member) {
  const CXXRecordDecl *Class = Member.getParent();
  const bool HasBins = holdsThreadsBins(Class);
  // The class that merges a thread's total extends the one that holds it.
  // A region's copy of a list owns nothing.
  if (isa<CXXDestructorDecl>(Member))
    return HasBins || holdsThreadsTotal(Class) ||
                   instanceOf("RAJA::TypedListSegment", Class) != nullptr ||
                   instanceOf("RAJA::detail::ReduceOMP", Class) != nullptr
               ? TeamCall::EndsReducer
               : TeamCall::Other;
  if ((!HasBins && !holdsThreadsTotal(Class)) || Member.isStatic() ||
      Member.getNameAsString() == "num_bins")
    return TeamCall::Other;
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Member);
  if (Constructor != nullptr && Constructor->isCopyConstructor())
    return TeamCall::CopiesReducer;
  // Apollo's own start empty, in each launch.
  return Constructor != nullptr && Class->getName() == "Total"
             ? TeamCall::Other
             : TeamCall::UsesReducer;
}

TeamCall meaningOf(const llvm::Function &Callee, CodeGenerator &Generator) {
  const FunctionDecl *Function = declOf(Callee, Generator);
  if (const auto *Member = dyn_cast_or_null<CXXMethodDecl>(Function))
    return meaningOfMember(*Member);
  if (Function == nullptr ||
      !Callee.getName().starts_with("_ZN6apollo6detail4raja"))
    return TeamCall::Other;
  return llvm::StringSwitch<TeamCall>(Function->getNameAsString())
      .Case("team_iteration", TeamCall::RunsIteration)
      .Case("reserve_for_loops", TeamCall::ReservesForLoops)
      .Case("any_index", TeamCall::PicksIndex)
      .Case("left_by_loop", TeamCall::GivesLeftover)
      .Default(TeamCall::Other);
}

/// The last parameter of a wrapper's `run` is the iteration's copy.
std::optional<Refusal> findCarried(const CXXRecordDecl &Wrapper,
                                   CodeGenerator &Generator) {
  const auto &Run = *lookUp<CXXMethodDecl>(&Wrapper, "run");
  const ASTContext &Context = Wrapper.getASTContext();
  const QualType Type =
      Run.parameters().back()->getType().getNonReferenceType();
  if (membersOf(Type, Context).empty())
    return std::nullopt;
  PrivateVariable Copy;
  Copy.Is = PrivateVariable::Shape::Plain;
  Copy.Size = Context.getTypeSizeInChars(Type).getQuantity();
  Copy.Alignment = Context.getTypeAlignInChars(Type).getAsAlign();
  std::optional<Refusal> Why =
      findPrivateUses(codeOf(Run, Generator), Copy,
                      [&](const llvm::Function &Callee) {
                        return meaningOf(Callee, Generator) >=
                               TeamCall::CopiesReducer;
                      })
          .front()
          .Dependence;
  if (Why)
    Why->Reason = (Wrapper.getName() == "Nest" ? "a parameter" : "a capture") +
                  std::string(" may carry something from one iteration of a "
                              "thread to the next");
  return Why;
}

} // namespace

std::optional<Refusal> findCarriedState(const Kernel &K,
                                        const LoweredFile &File) {
  for (const CXXRecordDecl *Wrapper = K.Body->getAsCXXRecordDecl();
       Wrapper != nullptr && File.Known.isPartOfLoop(*Wrapper);) {
    if (llvm::is_contained({"Nest", "Patched"}, Wrapper->getName()))
      if (auto Why = findCarried(*Wrapper, File.Generator))
        return Why;
    const auto *Inner = lookUp<FieldDecl>(Wrapper, "body");
    Wrapper =
        Inner != nullptr ? Inner->getType()->getAsCXXRecordDecl() : nullptr;
  }
  return std::nullopt;
}

RajaRegionCode examineRegion(const Kernel &K, const LoweredFile &File) {
  CodeGenerator &Generator = File.Generator;
  RajaRegionCode Found{
      examineTeamCode(
          codeOf(*lookUp<CXXMethodDecl>(K.Body->getAsCXXRecordDecl(), "run"),
                 Generator),
          [&](const llvm::Function &Callee) {
            return meaningOf(Callee, Generator);
          }),
      {}};
  for (const llvm::Function *Iteration : Found.Iterations)
    Found.Loops.push_back(kernelOf(declOf(*Iteration, Generator)
                                       ->getTemplateSpecializationArgs()
                                       ->get(0)
                                       .getAsType(),
                                   File.Kernels));
  return Found;
}

} // namespace apollo
