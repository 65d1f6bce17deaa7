// Spells IR values, and instructions that touch no memory, as an inspector's
// C++.
#pragma once

#include "Footprint/Inspector.h"
#include "Normalise/Inputs.h"

#include "llvm/ADT/DenseMap.h"

#include <string>

namespace llvm {
class BinaryOperator;
class CastInst;
class CmpInst;
class Constant;
class GEPOperator;
} // namespace llvm

namespace apollo {

/// Adds the declarations and inputs that its text needs to the inspector.
class Expressions {
public:
  Expressions(InputTable &Table, Inspector &Into) : Table(Table), Into(Into) {}

  std::string of(const llvm::Value *V);
  std::string compute(const llvm::Instruction &I);
  /// Declares a variable.
  std::string fresh(const llvm::Type *Held);
  /// Whether the value is there from the start, without being computed.
  bool isGiven(const llvm::Instruction &I);
  void finish();

  /// Why some text so far is useless, or null.
  const char *Obstacle = nullptr;

private:
  std::string typeName(const llvm::Type *Held);
  std::string define(const llvm::Value *V);
  std::string literal(const llvm::Constant &Value);
  std::string table(const llvm::GlobalVariable &Global);
  std::string operand(const llvm::Instruction &I, unsigned Number);
  std::string address(const llvm::GEPOperator &Address);
  std::string floatPair(const llvm::Instruction &I);
  std::string binary(const llvm::BinaryOperator &I);
  std::string comparison(const llvm::CmpInst &I);
  std::string conversion(const llvm::CastInst &I);
  std::string call(const llvm::CallBase &Call);
  std::string mathCall(const llvm::CallBase &Call, llvm::StringRef Name);
  void noteRounding(const llvm::Instruction &I);
  std::string unsupported();

  InputTable &Table;
  Inspector &Into;
  llvm::DenseMap<const llvm::Value *, std::string> Names;
  std::map<std::string, std::vector<std::string>> VariablesByType;
  unsigned Variables = 0;
};

} // namespace apollo
