#include "Inspect/Expressions.h"

#include "IR/Inline.h"
#include "IR/LibraryFunctions.h"
#include "Support/Versions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace apollo {
namespace {

std::string integer(const APInt &Value) {
  const bool IsSigned = Value.getBitWidth() > 1 && !Value.isMinSignedValue();
  return toString(Value, 10, IsSigned) +
         (!IsSigned && Value.getBitWidth() == 64 ? "U" : "");
}

/// How x86-64 passes a small struct of floats. An inspector keeps its bits.
bool isFloatPair(const Type *Held) {
  const auto *Vector = dyn_cast<FixedVectorType>(Held);
  return Vector != nullptr && Vector->getNumElements() == 2 &&
         Vector->getElementType()->isFloatTy();
}

const char *symbolOf(CmpInst::Predicate Test) {
  if (ICmpInst::isEquality(Test))
    return Test == CmpInst::ICMP_EQ ? "==" : "!=";
  if (ICmpInst::isLT(Test) || ICmpInst::isLE(Test))
    return ICmpInst::isLT(Test) ? "<" : "<=";
  return ICmpInst::isGT(Test) ? ">" : ">=";
}

/// By predicate, from FCMP_FALSE to FCMP_TRUE.
constexpr std::array<const char *, 16> FloatTests{"false",
                                                  "{0} == {1}",
                                                  "{0} > {1}",
                                                  "{0} >= {1}",
                                                  "{0} < {1}",
                                                  "{0} <= {1}",
                                                  "{0} < {1} || {0} > {1}",
                                                  "{0} == {0} && {1} == {1}",
                                                  "{0} != {0} || {1} != {1}",
                                                  "!({0} < {1} || {0} > {1})",
                                                  "!({0} <= {1})",
                                                  "!({0} < {1})",
                                                  "!({0} >= {1})",
                                                  "!({0} > {1})",
                                                  "{0} != {1}",
                                                  "true"};

} // namespace

std::string Expressions::of(const Value *V) {
  if (const auto Known = Names.find(V); Known != Names.end())
    return Known->second;
  std::string Name = define(V);
  return Names[V] = std::move(Name);
}

bool Expressions::isGiven(const Instruction &I) {
  return isa<AllocaInst>(I) || Table.find(&I);
}

std::string Expressions::define(const Value *V) {
  if (const auto Number = Table.find(V)) {
    Into.Inputs[*Number] = typeName(V->getType());
    return formatv("${0}$", *Number);
  }
  if (isa<Argument>(V))
    return typeName(V->getType()) + "(i)";
  if (const auto *Fixed = dyn_cast<Constant>(V))
    return literal(*Fixed);
  const auto *Local = dyn_cast<AllocaInst>(V);
  if (Local == nullptr)
    return fresh(V->getType());

  const auto Size = Local->getAllocationSize(Local->getDataLayout());
  if (!Size || Size->isScalable())
    return unsupported();
  const std::string Name = formatv("v{0}", ++Variables);
  Into.Declarations.push_back(
      formatv("Image<{0}, 16> {1};", std::max<std::uint64_t>(*Size, 1), Name));
  return "TracedPointer::local(" + Name + ".address())";
}

std::string Expressions::fresh(const Type *Held) {
  std::string Name = formatv("v{0}", ++Variables);
  VariablesByType[typeName(Held)].push_back(Name + "{}");
  return Name;
}

void Expressions::finish() {
  for (const auto &[Held, Declared] : VariablesByType)
    Into.Declarations.push_back(Held + " " + join(Declared, ", ") + ";");
}

std::string Expressions::typeName(const Type *Held) {
  if (Held->isPointerTy())
    return "TracedPointer";
  if (Held->isFloatTy() || Held->isDoubleTy())
    return Held->isFloatTy() ? "float" : "double";
  if (Held->isIntegerTy() && Held->getIntegerBitWidth() <= 64)
    return formatv("Int<{0}>", Held->getIntegerBitWidth());
  if (isFloatPair(Held))
    return "Int<64>";
  return unsupported();
}

std::string Expressions::literal(const Constant &Value) {
  const std::string Held = typeName(Value.getType());
  if (isa<UndefValue, ConstantPointerNull>(Value))
    return Held + "{}";
  if (const auto *Number = dyn_cast<ConstantInt>(&Value))
    return Held + "(" + integer(Number->getValue()) + ")";
  if (const auto *Real = dyn_cast<ConstantFP>(&Value);
      Real != nullptr && Obstacle == nullptr) {
    const APFloat &Number = Real->getValueAPF();
    SmallString<32> Digits(Number.isNegative() ? "-" : "");
    if (Number.isFinite())
      abs(Number).toString(Digits, 17, 3, /*TruncateZero=*/false);
    else
      Digits += Number.isNaN() ? "__builtin_nan(\"\")" : "__builtin_inf()";
    return (Held + "(" + Digits + ")").str();
  }
  if (const auto *Address = dyn_cast<GEPOperator>(&Value))
    return "(" + address(*Address) + ")";
  if (const auto *Global = dyn_cast<GlobalVariable>(&Value))
    return isNowhere(*Global) ? "TracedPointer::nowhere()" : table(*Global);
  return unsupported();
}

std::string Expressions::table(const GlobalVariable &Global) {
  const Constant *Bytes = ReadByteArrayFromGlobal(&Global, 0);
  if (Bytes == nullptr)
    return unsupported();
  const std::string Name = formatv("v{0}", ++Variables);
  std::string Text = "static constexpr unsigned char " + Name + "[] = {";
  for (unsigned I = 0; const Constant *Byte = Bytes->getAggregateElement(I);
       ++I)
    Text += (I % 24 == 0 ? "\n        " : " ") +
            std::to_string(cast<ConstantInt>(Byte)->getZExtValue()) + ",";
  Into.Declarations.push_back(Text + "};");
  return "TracedPointer::local(" + Name + ")";
}

/// Beside a variable, a number needs no type.
std::string Expressions::operand(const Instruction &I, unsigned Number) {
  const auto *Fixed = dyn_cast<ConstantInt>(I.getOperand(Number));
  if (Fixed != nullptr && Fixed->getBitWidth() <= 64 &&
      !isa<Constant>(I.getOperand(1 - Number)))
    return integer(Fixed->getValue());
  return of(I.getOperand(Number));
}

std::string Expressions::floatPair(const Instruction &I) {
  if (!isa<ExtractElementInst, InsertElementInst>(I))
    return unsupported();
  const std::string Pair = "zext(" + of(I.getOperand(0)) + ")";
  const std::string Shift =
      "32 * zext(" + of(I.getOperand(I.getNumOperands() - 1)) + ")";
  if (isa<ExtractElementInst>(I))
    return formatv("from_bits<float>({0} >> {1})", Pair, Shift);
  return formatv("({0} & 0xFFFFFFFF00000000 >> {1}) | bits_of({2}) << {1}",
                 Pair, Shift, of(I.getOperand(1)));
}

std::string Expressions::compute(const Instruction &I) {
  if (isa<BitCastInst>(I))
    return formatv("from_bits<{0}>(bits_of({1}))", typeName(I.getType()),
                   of(I.getOperand(0)));
  if (!isa<SelectInst>(I) && any_of(I.operands(), [](const Value *Operand) {
        return Operand->getType()->isVectorTy();
      }))
    return floatPair(I);
  if (const auto *Binary = dyn_cast<BinaryOperator>(&I))
    return binary(*Binary);
  if (const auto *Compare = dyn_cast<CmpInst>(&I))
    return comparison(*Compare);
  if (const auto *Cast = dyn_cast<CastInst>(&I))
    return conversion(*Cast);
  if (const auto *Address = dyn_cast<GEPOperator>(&I))
    return address(*Address);
  if (const auto *Call = dyn_cast<CallBase>(&I))
    return call(*Call);
  if (isa<FreezeInst, UnaryOperator>(I))
    return (isa<UnaryOperator>(I) ? "-" : "") + of(I.getOperand(0));
  if (!isa<SelectInst>(I))
    return unsupported();
  std::string Text = of(I.getOperand(0)) + " ? ";
  Text += of(I.getOperand(1)) + " : ";
  return Text + of(I.getOperand(2));
}

std::string Expressions::address(const GEPOperator &Address) {
  StrideMap Strides;
  APInt Offset(64, 0);
  if (!Address.collectOffset(Table.layout(), 64, Strides, Offset))
    return unsupported();
  std::string Text = of(Address.getPointerOperand());
  for (const auto &[Subscript, Stride] : Strides)
    Text += " + " + integer(Stride) + " * " +
            (Subscript->getType()->isIntegerTy(64)
                 ? of(Subscript)
                 : "Int<64>(sext(" + of(Subscript) + "))");
  return Offset.isZero() ? Text : Text + " + " + integer(Offset);
}

std::string Expressions::binary(const BinaryOperator &I) {
  const char *Form = StringSwitch<const char *>(I.getOpcodeName())
                         .Case("add", "{0} + {1}")
                         .Case("fadd", "{0} + {1}")
                         .Case("sub", "{0} - {1}")
                         .Case("fsub", "{0} - {1}")
                         .Case("mul", "{0} * {1}")
                         .Case("fmul", "{0} * {1}")
                         .Case("sdiv", "{0} / {1}")
                         .Case("fdiv", "{0} / {1}")
                         .Case("srem", "{0} % {1}")
                         .Case("frem", "std::fmod({0}, {1})")
                         .Case("udiv", "udiv({0}, {1})")
                         .Case("urem", "urem({0}, {1})")
                         .Case("shl", "{0} << {1}")
                         .Case("ashr", "{0} >> {1}")
                         .Case("lshr", "lshr({0}, {1})")
                         .Case("and", "{0} & {1}")
                         .Case("or", "{0} | {1}")
                         .Default("{0} ^ {1}");
  if (isa<FPMathOperator>(I))
    noteRounding(I);
  const std::string Left = operand(I, 0);
  return formatv(Form, Left, operand(I, 1));
}

std::string Expressions::comparison(const CmpInst &I) {
  const auto Side = [&](unsigned Number) {
    const Value *V = I.getOperand(Number);
    if (V->getType()->isPointerTy())
      return of(V) + ".address";
    return I.isUnsigned() ? "zext(" + of(V) + ")" : operand(I, Number);
  };
  const std::string Left = Side(0);
  const std::string Right = Side(1);
  if (I.isFPPredicate())
    return formatSome(FloatTests[I.getPredicate()], Left, Right);
  return Left + " " + symbolOf(I.getPredicate()) + " " + Right;
}

std::string Expressions::conversion(const CastInst &I) {
  const char *Form = StringSwitch<const char *>(I.getOpcodeName())
                         .Case("zext", "zext({0})")
                         .Case("trunc", "zext({0})")
                         .Case("uitofp", "zext({0})")
                         .Case("sext", "sext({0})")
                         .Case("sitofp", "sext({0})")
                         .Case("fpext", "{0}")
                         .Case("fptrunc", "{0}")
                         .Case("fptosi", "to_signed({0})")
                         .Case("fptoui", "to_unsigned({0})")
                         .Case("ptrtoint", "{0}.address")
                         .Default(nullptr);
  return Form != nullptr ? formatv(Form, of(I.getOperand(0))).str()
                         : unsupported();
}

std::string Expressions::call(const CallBase &Call) {
  const Function *Callee = calleeOf(Call);
  if (Callee == nullptr)
    return unsupported();
  if (!Callee->isIntrinsic()) {
    const StringRef Name = Callee->getName();
    return mathCall(Call, isMathName(Name) ? Name : Name.drop_back());
  }

  const StringRef Name = Intrinsic::getBaseName(Callee->getIntrinsicID())
                             .drop_front(strlen("llvm."));
  const char *Form = StringSwitch<const char *>(Name)
                         .Case("smin", "{0} < {1} ? {0} : {1}")
                         .Case("smax", "{0} > {1} ? {0} : {1}")
                         .Case("umin", "zext({0}) < zext({1}) ? {0} : {1}")
                         .Case("umax", "zext({0}) > zext({1}) ? {0} : {1}")
                         .Case("abs", "{0} < 0 ? 0 - {0} : {0}")
                         .Case("fshl", "fshl({0}, {1}, {2})")
                         .Case("ctpop", "ctpop({0})")
                         .Case("ctlz", "ctlz({0})")
                         .Case("cttz", "cttz({0})")
                         .StartsWith("expect", "{0}")
                         .Case("minnum", "std::fmin({0}, {1})")
                         .Case("maxnum", "std::fmax({0}, {1})")
                         .Case("fmuladd", "{0} * {1} + {2}")
                         .Default(nullptr);
  if (Name == "is.fpclass")
    return formatv("__builtin_isfpclass({0}, {1})", of(Call.getArgOperand(0)),
                   cast<ConstantInt>(Call.getArgOperand(1))->getZExtValue());
  if (Form == nullptr)
    return mathCall(Call, Name);
  if (Name == "fmuladd")
    noteRounding(Call);
  std::array<std::string, 3> Arguments;
  for (auto [Text, Argument] : zip(Arguments, Call.args()))
    Text = of(Argument);
  return formatSome(Form, Arguments[0], Arguments[1], Arguments[2]);
}

std::string Expressions::mathCall(const CallBase &Call, StringRef Name) {
  if (!isMathName(Name))
    return unsupported();
  if (!is_contained({"abs", "labs", "llabs", "fabs", "floor", "ceil", "trunc",
                     "round", "lround", "llround", "copysign", "fmin", "fmax"},
                    Name))
    noteRounding(Call);
  SmallVector<std::string> Arguments;
  for (const Value *Argument : Call.args())
    Arguments.push_back(Argument->getType()->isIntegerTy()
                            ? "sext(" + of(Argument) + ")"
                            : of(Argument));
  return "std::" + Name.str() + "(" + join(Arguments, ", ") + ")";
}

void Expressions::noteRounding(const Instruction &I) {
  Into.IsRounded = true;
  if (isa<FPMathOperator>(I) && (I.hasAllowReassoc() || I.hasAllowContract() ||
                                 I.hasAllowReciprocal() || I.hasApproxFunc()))
    Obstacle = "it depends on floating-point arithmetic that the compiler's "
               "flags allow to be rounded in several ways";
}

std::string Expressions::unsupported() {
  Obstacle = "it depends on an operation that cannot be repeated ahead of the "
             "loop";
  return "?";
}

} // namespace apollo
