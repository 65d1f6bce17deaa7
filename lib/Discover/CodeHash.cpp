#include "Discover/CodeHash.h"

#include "Discover/Identity.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/ExprConcepts.h"
#include "clang/AST/RecordLayout.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Basic/Version.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace apollo {
namespace {

/// Of the standard library, Apollo, or Clang's own headers for devices.
bool isFromLibrary(const Decl &Declared) {
  const SourceManager &Sources = Declared.getASTContext().getSourceManager();
  StringRef Outermost;
  for (const DeclContext *Scope = Declared.getDeclContext(); Scope != nullptr;
       Scope = Scope->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(Scope))
      Outermost = Namespace->getName();
  if (Outermost == "apollo")
    return !Libraries(Declared.getASTContext())
                .isUserCode(Declared.getLocation());
  const PresumedLoc Place = Sources.getPresumedLoc(Declared.getLocation());
  return Sources.isInSystemHeader(Declared.getLocation()) && Place.isValid() &&
         (Outermost == "std" || Outermost.starts_with("__gnu_") ||
          StringRef(Place.getFilename())
              .contains("/clang/" CLANG_VERSION_MAJOR_STRING "/include/"));
}

/// As a device's headers add to the C library's maths functions.
bool callsGlobalOverload(const CallExpr &Call) {
  const auto *Name = dyn_cast<DeclRefExpr>(Call.getCallee()->IgnoreImpCasts());
  const FunctionDecl *Callee = Call.getDirectCallee();
  return Name != nullptr && Callee != nullptr && !Callee->isExternC() &&
         Name->getFoundDecl()->getDeclContext()->isTranslationUnit() &&
         isFromLibrary(*Callee);
}

/// A device has more overloads of the maths functions, so these may differ.
bool isImplicit(const Stmt &S) {
  return isa<ImplicitCastExpr, FullExpr, MaterializeTemporaryExpr,
             CXXBindTemporaryExpr, ParenExpr>(S);
}

/// Its value is all that matters.
bool isQuery(const Stmt &S) {
  return isa<UnaryExprOrTypeTraitExpr, OffsetOfExpr, TypeTraitExpr,
             SizeOfPackExpr, CXXNoexceptExpr, ConceptSpecializationExpr,
             RequiresExpr, IntegerLiteral, CharacterLiteral,
             CXXBoolLiteralExpr>(S);
}

} // namespace

/// Summarises one function.
class CodeHasher::Walker {
public:
  Walker(CodeHasher &Owner, Summary &Result)
      : Owner(Owner), Context(Owner.Context), Result(Result),
        Printing(withoutPlaces(Context)), Out(Text) {}

  void walk(const FunctionDecl &Function) {
    IsHashed = !isFromLibrary(Function);
    addName(Function);
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function))
      for (const CXXCtorInitializer *Initialiser : Constructor->inits())
        addStatement(Initialiser->getInit());
    if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(&Function)) {
      for (const FieldDecl *Field : Destructor->getParent()->fields())
        addDestructor(Field->getType());
      for (const CXXBaseSpecifier &Base : Destructor->getParent()->bases())
        addDestructor(Base.getType());
    }
    addStatement(Function.getBody());
    Result.Hash = IsHashed ? llvm::xxh3_64bits(Text) : 0;
  }

private:
  void addStatement(const Stmt *S) {
    const std::size_t Start = Text.size();
    DeviceOverload = nullptr;
    add(S);
    if (S != nullptr && IsHashed)
      Result.Statements.push_back(
          {llvm::xxh3_64bits(StringRef(Text).substr(Start)), S->getBeginLoc(),
           DeviceOverload});
  }

  void add(const Stmt *S) {
    if (S == nullptr)
      return;
    if (const auto *Variant = dyn_cast<PseudoObjectExpr>(S))
      return addCallOfVariant(*Variant);
    if (const auto *Temporary = dyn_cast<CXXBindTemporaryExpr>(S))
      addDestructor(Temporary->getType());
    if (const auto *Cast = dyn_cast<CastExpr>(S))
      addCast(*Cast);
    if (isImplicit(*S))
      return addChildren(*S);
    Out << static_cast<unsigned>(S->getStmtClass()) << '(';
    if (isQuery(*S)) {
      addValue(*cast<Expr>(S));
    } else {
      addOperation(*S);
      addReferences(*S);
      addChildren(*S);
    }
    Out << ')';
  }

  void addChildren(const Stmt &S) {
    // Its body is a function of its own.
    if (const auto *Lambda = dyn_cast<LambdaExpr>(&S)) {
      for (const Expr *Capture : Lambda->capture_inits())
        add(Capture);
      return;
    }
    for (const Stmt *Child : S.children())
      isa<CompoundStmt>(S) ? addStatement(Child) : add(Child);

    if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(&S))
      add(Argument->getExpr());
    else if (const auto *Member = dyn_cast<CXXDefaultInitExpr>(&S))
      add(Member->getExpr());
    else if (const auto *List = dyn_cast<InitListExpr>(&S))
      add(List->getArrayFiller());
    else if (const auto *Copy = dyn_cast<ArrayInitLoopExpr>(&S))
      add(Copy->getCommonExpr()->getSourceExpr());
    else if (const auto *Region = dyn_cast<CapturedStmt>(&S))
      add(Region->getCapturedStmt());
  }

  /// `declare variant` has chosen another function than the one named.
  void addCallOfVariant(const PseudoObjectExpr &Call) {
    const auto *Chosen = dyn_cast_or_null<CallExpr>(Call.getResultExpr());
    const FunctionDecl *Callee =
        Chosen != nullptr ? Chosen->getDirectCallee() : nullptr;
    if (Callee != nullptr && !isFromLibrary(*Callee))
      return add(Chosen);
    add(Call.getSyntacticForm());
  }

  void addCast(const CastExpr &Cast) {
    const Expr *Inner = Cast.getSubExpr()->IgnoreParens();
    // Between a class and its base.
    if (!Cast.path_empty())
      addType(Inner->getType());
    if (!Cast.getType()->isSpecificBuiltinType(BuiltinType::Float))
      return;
    const auto *Variant = dyn_cast<PseudoObjectExpr>(Inner);
    RoundedToFloat = Variant != nullptr ? Variant->getSyntacticForm() : Inner;
  }

  /// Given a float, the host's `::exp` returns a double and a device's a float,
  /// which may overflow. That is all one if the result becomes a float anyway.
  void addResult(const CallExpr &Call) {
    if (callsGlobalOverload(Call))
      DeviceOverload = Call.getDirectCallee();
    const QualType Type = Call.getType().getUnqualifiedType();
    if (&Call == RoundedToFloat && Type->isRealFloatingType())
      addType(Context.FloatTy);
    else if (Type->isArithmeticType())
      addType(Type->isBooleanType() ? Context.IntTy : Type);
  }

  void addOperation(const Stmt &S) {
    if (const auto *Binary = dyn_cast<BinaryOperator>(&S)) {
      Out << Binary->getOpcodeStr();
    } else if (const auto *Unary = dyn_cast<UnaryOperator>(&S)) {
      Out << Unary->getOpcode();
    } else if (const auto *Number = dyn_cast<FloatingLiteral>(&S)) {
      Out << Number->getValue().bitcastToAPInt();
    } else if (const auto *String = dyn_cast<StringLiteral>(&S)) {
      Out << String->getBytes();
    } else if (const auto *Atomic = dyn_cast<AtomicExpr>(&S)) {
      Out << Atomic->getOp();
    } else if (const auto *Jump = dyn_cast<GotoStmt>(&S)) {
      Out << Jump->getLabel()->getName();
    } else if (const auto *Label = dyn_cast<LabelStmt>(&S)) {
      Out << Label->getName();
    } else if (const auto *Call = dyn_cast<CallExpr>(&S)) {
      addResult(*Call);
    } else if (isa<ExplicitCastExpr, CXXScalarValueInitExpr, InitListExpr,
                   CXXConstructExpr, CXXThisExpr, CXXNewExpr>(S)) {
      addType(cast<Expr>(S).getType());
    }
  }

  void addReferences(const Stmt &S) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(&S)) {
      addDeclaration(*Name->getDecl(), Name->getNumTemplateArgs());
      if (!isa<FunctionDecl>(Name->getDecl()))
        addValue(*Name);
    } else if (const auto *Member = dyn_cast<MemberExpr>(&S)) {
      addDeclaration(*Member->getMemberDecl(), Member->getNumTemplateArgs());
    } else if (const auto *Made = dyn_cast<CXXConstructExpr>(&S)) {
      addDeclaration(*Made->getConstructor());
    } else if (const auto *Base = dyn_cast<CXXInheritedCtorInitExpr>(&S)) {
      addDeclaration(*Base->getConstructor());
    } else if (const auto *Declarations = dyn_cast<DeclStmt>(&S)) {
      for (const Decl *Declared : Declarations->decls())
        if (const auto *Local = dyn_cast<VarDecl>(Declared)) {
          addDeclaration(*Local);
          addDestructor(Local->getType());
        }
    }
  }

  void addDeclaration(const ValueDecl &Declared,
                      unsigned WrittenArguments = 0) {
    if (const auto *Function = dyn_cast<FunctionDecl>(&Declared))
      return addCallee(*Function, WrittenArguments);
    Out << Declared.getDeclName();
    addType(Declared.getType());
    if (const auto *Field = dyn_cast<FieldDecl>(&Declared)) {
      addType(Context.getTypeDeclType(
          static_cast<const TypeDecl *>(Field->getParent())));
    } else if (const auto *Binding = dyn_cast<BindingDecl>(&Declared)) {
      add(Binding->getBinding());
      if (const VarDecl *Holder = Binding->getHoldingVar())
        add(Holder->getInit());
    } else if (const auto *Variable = dyn_cast<VarDecl>(&Declared)) {
      addConstant(*Variable);
    } else if (const auto *Object =
                   dyn_cast<TemplateParamObjectDecl>(&Declared)) {
      Object->printAsInit(Out, Printing);
    }
  }

  /// Clang folds it into the code. Any other variable has the host's value.
  void addConstant(const VarDecl &Variable) {
    if (isa<ParmVarDecl>(Variable) || isFromLibrary(Variable) ||
        !(Variable.isConstexpr() ||
          (Variable.getType().isConstant(Context) &&
           Variable.hasGlobalStorage()) ||
          Variable.isUsableInConstantExpressions(Context)))
      return;
    const auto [Known, IsNew] = Constants.try_emplace(&Variable, 0);
    if (IsNew) {
      const std::size_t Start = Text.size();
      add(Variable.getAnyInitializer());
      Known->second = llvm::xxh3_64bits(StringRef(Text).substr(Start));
      Text.resize(Start);
    }
    Out << Known->second;
  }

  void addCallee(const FunctionDecl &Callee, unsigned WrittenArguments) {
    if (const FunctionDecl *Definition = Callee.getDefinition())
      Result.Callees.insert(Definition);
    if (!IsHashed)
      return;
    const bool IsCFunction = Callee.isExternC() || Callee.getBuiltinID() != 0;
    if (!isFromLibrary(Callee) && !IsCFunction)
      return addName(Callee);
    // Only as it was written, for the sake of the device's overloads.
    Out << Callee.getDeclName();
    if (const auto *Method = dyn_cast<CXXMethodDecl>(&Callee))
      addType(Method->getFunctionObjectParameterType());
    if (const auto *Arguments = Callee.getTemplateSpecializationArgs();
        Arguments != nullptr && WrittenArguments != 0)
      printTemplateArgumentList(
          Out, Arguments->asArray().take_front(WrittenArguments), Printing);
  }

  void addName(const FunctionDecl &Function) {
    if (!IsHashed)
      return;
    Function.getNameForDiagnostic(Out, Printing, /*Qualified=*/true);
    addType(Function.getReturnType());
    for (const ParmVarDecl *Parameter : Function.parameters())
      addType(Parameter->getType());
  }

  void addDestructor(QualType Type) {
    const CXXRecordDecl *Record =
        Context.getBaseElementType(Type)->getAsCXXRecordDecl();
    if (Record == nullptr || !Record->hasDefinition() ||
        Record->hasTrivialDestructor())
      return;
    if (const CXXDestructorDecl *Destructor = Record->getDestructor())
      if (const FunctionDecl *Definition = Destructor->getDefinition())
        Result.Callees.insert(Definition);
  }

  /// If it is a constant number.
  void addValue(const Expr &E) {
    Expr::EvalResult Value;
    if (!IsHashed || E.isValueDependent() ||
        !(E.getType()->isArithmeticType() || E.getType()->isEnumeralType()) ||
        !E.EvaluateAsRValue(Value, Context))
      return;
    if (Value.Val.isInt())
      Out << Value.Val.getInt();
    else if (Value.Val.isFloat())
      Out << Value.Val.getFloat().bitcastToAPInt();
  }

  void addType(QualType Type) {
    if (IsHashed)
      Out << Owner.hash(Type) << ';';
  }

  CodeHasher &Owner;
  ASTContext &Context;
  Summary &Result;
  PrintingPolicy Printing;
  /// If not, it is walked only to find its callees.
  bool IsHashed = false;
  std::map<const VarDecl *, std::uint64_t> Constants;
  const Expr *RoundedToFloat = nullptr;
  const FunctionDecl *DeviceOverload = nullptr;
  std::string Text;
  llvm::raw_string_ostream Out;
};

void CodeHasher::describeLayout(const CXXRecordDecl &Record,
                                llvm::raw_ostream &Out) {
  const ASTRecordLayout &Layout = Context.getASTRecordLayout(&Record);
  Out << Layout.getSize().getQuantity();
  for (const CXXBaseSpecifier &Base : Record.bases())
    Out << ',' << hash(Base.getType());
  for (const FieldDecl *Field : Record.fields()) {
    Out << ',' << Field->getDeclName() << ' '
        << Layout.getFieldOffset(Field->getFieldIndex()) << ' ';
    if (Field->isBitField())
      Out << Field->getBitWidth()->EvaluateKnownConstInt(Context) << ' ';
    // A pointer could lead back here. What it points to counts where it is
    // used.
    if (Field->getType()->getBaseElementTypeUnsafe()->getPointeeType().isNull())
      Out << hash(Field->getType());
  }
}

std::uint64_t CodeHasher::hash(QualType Type) {
  Type = Type.getCanonicalType();
  if (const auto Known = Types.find(Type); Known != Types.end())
    return Known->second;
  std::string Text = Type.getAsString(withoutPlaces(Context));
  llvm::raw_string_ostream Out(Text);
  if (!Type->getPointeeType().isNull()) {
    Out << hash(Type->getPointeeType());
  } else if (const ArrayType *Array = Context.getAsArrayType(Type)) {
    Out << hash(Array->getElementType());
  } else if (!Type->isIncompleteType() && !Type->isDependentType()) {
    if (const auto *Enum = Type->getAs<EnumType>())
      Out << hash(Enum->getDecl()->getIntegerType());
    else if (const CXXRecordDecl *Record = Type->getAsCXXRecordDecl())
      describeLayout(*Record, Out);
  }
  return Types[Type] = llvm::xxh3_64bits(Text);
}

std::vector<const CodeHasher::Summary *>
CodeHasher::reachedFrom(const Kernel &K) {
  llvm::SetVector<const FunctionDecl *> Reached;
  if (K.Call != nullptr)
    Reached.insert(K.Call);
  std::vector<const Summary *> Summaries;
  for (std::size_t Next = 0; Next < Reached.size(); ++Next) {
    const auto [Known, IsNew] = Functions.try_emplace(Reached[Next]);
    if (IsNew)
      Walker(*this, Known->second).walk(*Known->first);
    Summaries.push_back(&Known->second);
    Reached.insert(Known->second.Callees.begin(), Known->second.Callees.end());
  }
  return Summaries;
}

std::uint64_t CodeHasher::hash(const Kernel &K) {
  // The library reaches them in another order on a device.
  std::uint64_t Sum = 0;
  for (const Summary *Function : reachedFrom(K))
    Sum += Function->Hash;
  return Sum;
}

std::vector<std::uint64_t> CodeHasher::statementHashes() const {
  std::vector<std::uint64_t> Hashes;
  for (const auto &[Function, Summarised] : Functions)
    for (const Statement &One : Summarised.Statements)
      Hashes.push_back(One.Hash);
  llvm::sort(Hashes);
  Hashes.erase(llvm::unique(Hashes), Hashes.end());
  return Hashes;
}

const CodeHasher::Statement *
CodeHasher::findUnknown(const Kernel &K,
                        const llvm::DenseSet<std::uint64_t> &Known) {
  for (const Summary *Function : reachedFrom(K))
    for (const Statement &One : Function->Statements)
      if (!Known.contains(One.Hash))
        return &One;
  return nullptr;
}

} // namespace apollo
