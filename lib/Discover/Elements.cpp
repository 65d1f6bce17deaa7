#include "Discover/Elements.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace apollo {
namespace {

class ElementWalk {
public:
  ElementWalk(QualType Element, const Libraries &Known)
      : Known(Known), Context(Known.context()) {
    if (!Element.isNull() && Element->isIncompleteArrayType())
      Element = Context.getAsArrayType(Element)->getElementType();
    if (Element.isNull() || !Element->isObjectType() ||
        Element->isIncompleteType() || !Element->isConstantSizeType() ||
        bytesOf(Element) == 0)
      Element = Context.UnsignedCharTy;
    Layout.Size = bytesOf(Element);
    visit(Element, "", 0);
  }

  ElementLayout Layout;
  std::vector<QualType> Pointees;

private:
  std::int64_t bytesOf(QualType Type) const {
    return Context.getTypeSizeInChars(Type).getQuantity();
  }

  void visit(QualType Type, const std::string &Path, std::int64_t Offset) {
    Type = Type.getAtomicUnqualifiedType();
    if (const auto *Array = Context.getAsConstantArrayType(Type)) {
      repeat(Array->getElementType(), Array->getSize().getZExtValue(), Path,
             Offset);
    } else if (const auto *Vector = Type->getAs<VectorType>()) {
      repeat(Vector->getElementType(), Vector->getNumElements(), Path, Offset);
    } else if (const auto *Complex = Type->getAs<ComplexType>()) {
      const QualType Part = Complex->getElementType();
      visit(Part, Path + ".real()", Offset);
      visit(Part, Path + ".imag()", Offset + bytesOf(Part));
    } else if (const CXXRecordDecl *Record = Type->getAsCXXRecordDecl()) {
      visit(*Record->getDefinition(), Path, Offset);
    } else if (Type->isReferenceType()) {
      Pointees.push_back(Type->getPointeeType());
    } else if (Type->isScalarType() && bytesOf(Type) <= 16) {
      add(Type, Path, Offset);
    } else {
      Layout.IsPartial = true;
    }
  }

  void repeat(QualType Element, std::uint64_t Count, const std::string &Path,
              std::int64_t Offset) {
    visit(Element,
          Path + "[" + std::to_string(Count) + ":" +
              std::to_string(bytesOf(Element)) + "]",
          Offset);
  }

  /// Part of a union or of a bit-field's word may never have been set.
  void visit(const CXXRecordDecl &Record, const std::string &Path,
             std::int64_t Offset) {
    Layout.IsPartial |= Record.isUnion() || Record.getNumVBases() != 0;
    if (Record.isUnion())
      return;
    const ASTRecordLayout &Places = Context.getASTRecordLayout(&Record);
    for (const CXXBaseSpecifier &Base : Record.bases())
      if (const CXXRecordDecl *Parent = Base.getType()->getAsCXXRecordDecl();
          !Base.isVirtual())
        visit(*Parent, Path,
              Offset + Places.getBaseClassOffset(Parent).getQuantity());
    const bool IsUsers = Known.isUserCode(Record.getLocation());
    for (const FieldDecl *Field : Record.fields()) {
      Layout.IsPartial |= Field->isBitField();
      if (Field->isBitField())
        continue;
      const StringRef Name = Field->getName();
      const bool IsShown = !Name.empty() && (IsUsers || Name.front() != '_');
      visit(Field->getType(), IsShown ? Path + "." + Name.str() : Path,
            Offset + static_cast<std::int64_t>(
                         Places.getFieldOffset(Field->getFieldIndex()) /
                         Context.getCharWidth()));
    }
  }

  void add(QualType Type, const std::string &Path, std::int64_t Offset) {
    if (Type->isPointerType())
      Pointees.push_back(Type->getPointeeType());
    auto Held = Type->isSignedIntegerOrEnumerationType()
                    ? ScalarMember::Type::Signed
                    : ScalarMember::Type::Unsigned;
    for (const CanQualType Float :
         {Context.FloatTy, Context.DoubleTy, Context.LongDoubleTy})
      if (Context.hasSameUnqualifiedType(Type, Float))
        Held = ScalarMember::Type::Float;
    Layout.Members.push_back({Path, Offset, bytesOf(Type), Held});
  }

  const Libraries &Known;
  ASTContext &Context;
};

} // namespace

ElementLayout layOutElement(QualType Element, const Libraries &Known) {
  return ElementWalk(Element, Known).Layout;
}

QualType pointeeWithin(QualType Element, const Libraries &Known) {
  const std::vector<QualType> All = ElementWalk(Element, Known).Pointees;
  const auto IsLikeFirst = [&](QualType Other) {
    return Known.context().hasSameUnqualifiedType(All.front(), Other);
  };
  return !All.empty() && llvm::all_of(All, IsLikeFirst) ? All.front()
                                                        : QualType();
}

} // namespace apollo
