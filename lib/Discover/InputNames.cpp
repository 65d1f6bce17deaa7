#include "Discover/InputNames.h"

#include "Discover/Elements.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace apollo {
namespace {

/// An expression and its type. The type is null once it is lost.
struct Named {
  std::string Text;
  QualType Type;
  /// What joins `Text` and the name of a member.
  const char *Joint = ".";
  /// The members of library types, such as a vector's pointer, get no names.
  bool IsInsideLibrary = false;
  bool IsThis = false;
  /// It is a capture of a variable that is no reference itself.
  bool IsVariable = false;
  /// It is reached through a union, so its type is that of any one member.
  bool IsGuessed = false;
  /// It lies past its pointer's type: in an array, or else in a derived class.
  bool IsBeyondType = false;
  bool StartsVector = false;
};

std::int64_t sizeOf(QualType Type, const ASTContext &Context) {
  if (Type.isNull() || Type->isIncompleteType() || !Type->isConstantSizeType())
    return 0;
  return Context.getTypeSizeInChars(Type).getQuantity();
}

std::string nameOf(const FieldDecl *Field, const Libraries &Known,
                   bool &IsThis) {
  const auto *Record = cast<CXXRecordDecl>(Field->getParent());
  if (Field->getName() == "body" && Known.isPartOfLoop(*Record))
    return "";
  if (!Record->isLambda())
    return Field->getName().str();
  const LambdaCapture *Capture = Record->getCapture(Field->getFieldIndex());
  IsThis = Capture->capturesThis();
  if (Capture->capturesVariable())
    return Capture->getCapturedVar()->getName().str();
  return IsThis ? "this" : "";
}

bool capturesObject(const FieldDecl &Field, const Libraries &Known) {
  const auto *Record = cast<CXXRecordDecl>(Field.getParent());
  if (!Record->isLambda())
    return Field.getName() == "body" && Known.isPartOfLoop(*Record);
  const LambdaCapture *Capture = Record->getCapture(Field.getFieldIndex());
  return Capture->capturesVariable() &&
         isa<VarDecl>(Capture->getCapturedVar()) &&
         !Capture->getCapturedVar()->getType()->isReferenceType();
}

Named member(Named Object, std::int64_t Offset, const Libraries &Known);

std::optional<Named> fieldAt(const Named &Object, const CXXRecordDecl &Record,
                             std::int64_t Offset, const Libraries &Known) {
  const ASTContext &Context = Known.context();
  const ASTRecordLayout &Layout = Context.getASTRecordLayout(&Record);
  for (const FieldDecl *Field : Record.fields()) {
    const auto Start = static_cast<std::int64_t>(
        Layout.getFieldOffset(Field->getFieldIndex()) / Context.getCharWidth());
    if (Offset < Start || Offset >= Start + sizeOf(Field->getType(), Context) ||
        Field->isZeroSize(Context))
      continue;
    Named Part = Object;
    Part.Type = Field->getType();
    Part.IsInsideLibrary |=
        !Known.isUserCode(Record.getLocation()) && !Known.isPartOfLoop(Record);
    Part.IsThis = false;
    Part.IsVariable = capturesObject(*Field, Known);
    Part.IsGuessed |= Record.isUnion();
    const std::string Name = nameOf(Field, Known, Part.IsThis);
    if (!Part.IsInsideLibrary && !Name.empty()) {
      Part.Text = Object.Text.empty() || Object.IsThis
                      ? Name
                      : Object.Text + Object.Joint + Name;
      Part.Joint = ".";
    }
    if (const auto Own = Known.Members.find(Field); Own != Known.Members.end())
      Part.Text = Own->second;
    return member(Part, Offset - Start, Known);
  }

  for (const CXXBaseSpecifier &Base : Record.bases()) {
    const CXXRecordDecl *Parent = Base.getType()->getAsCXXRecordDecl();
    if (Base.isVirtual())
      continue;
    const std::int64_t Start = Layout.getBaseClassOffset(Parent).getQuantity();
    if (auto Found = fieldAt(Object, *Parent, Offset - Start, Known))
      return Found;
  }
  return std::nullopt;
}

/// The scalar at `Offset` in the object.
Named member(Named Object, std::int64_t Offset, const Libraries &Known) {
  const ASTContext &Context = Known.context();
  if (Object.Type.isNull())
    return Object;
  if (const auto *Array = Context.getAsConstantArrayType(Object.Type)) {
    Object.Type = Array->getElementType();
    const std::int64_t Size =
        std::max<std::int64_t>(sizeOf(Object.Type, Context), 1);
    Object.Text += "[" + std::to_string(Offset / Size) + "]";
    return member(Object, Offset % Size, Known);
  }
  const CXXRecordDecl *Record = Object.Type->getAsCXXRecordDecl();
  if (Record == nullptr)
    return Object;
  Object.StartsVector |=
      Offset == 0 && isPlainVector(*Record, sizeOf(Object.Type, Context));
  if (Record->hasDefinition())
    if (auto Found = fieldAt(Object, *Record->getDefinition(), Offset, Known))
      return *Found;
  Object.Type = QualType();
  return Object;
}

Named loadFrom(Named Pointer, std::int64_t Offset, const Libraries &Known) {
  const bool IsInVector = std::exchange(Pointer.StartsVector, false);
  if (Pointer.Type.isNull())
    return Pointer;
  const bool IsReference = Pointer.Type->isReferenceType();
  Pointer.Type = Pointer.Type->getPointeeType();
  const std::int64_t Size = sizeOf(Pointer.Type, Known.context());
  if (IsReference || Size == 0)
    return member(Pointer, Offset, Known);
  if (Pointer.Type->isRecordType() && Offset >= 0 && Offset < Size) {
    Pointer.Joint = "->";
    return member(Pointer, Offset, Known);
  }
  Pointer.IsBeyondType |= !IsInVector;
  const std::int64_t Within = ((Offset % Size) + Size) % Size;
  Pointer.Text += "[" + std::to_string((Offset - Within) / Size) + "]";
  return member(Pointer, Within, Known);
}

/// Names leave out anonymous namespaces.
const Decl *findIn(const DeclContext *Scope, IdentifierInfo &Name) {
  if (Scope == nullptr)
    return nullptr;
  if (const auto Found = Scope->lookup(&Name); !Found.empty())
    return Found.front();
  if (const auto *File = dyn_cast<TranslationUnitDecl>(Scope))
    return findIn(File->getAnonymousNamespace(), Name);
  const auto *Space = dyn_cast<NamespaceDecl>(Scope);
  return Space != nullptr ? findIn(Space->getAnonymousNamespace(), Name)
                          : nullptr;
}

/// Null if the name does not lead to it.
QualType referenceToGlobal(StringRef Name, ASTContext &Context) {
  SmallVector<StringRef> Parts;
  Name.split(Parts, "::", /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  const Decl *Found = Context.getTranslationUnitDecl();
  for (const StringRef Part : Parts) {
    Found = findIn(dyn_cast<DeclContext>(Found), Context.Idents.get(Part));
    if (Found == nullptr)
      return {};
  }
  const auto *Variable = dyn_cast<VarDecl>(Found);
  return Variable != nullptr
             ? Context.getLValueReferenceType(Variable->getType())
             : QualType();
}

void layOutElements(const std::vector<Input> &Inputs,
                    const std::vector<Named> &Found,
                    std::vector<InputName> &Names, const Libraries &Known) {
  std::vector<QualType> Elements(Inputs.size());
  for (std::size_t Number = 1; Number < Inputs.size(); ++Number) {
    const Input &In = Inputs[Number];
    const Named &Value = Found[Number];
    const bool IsTyped = !Value.Type.isNull() && !Value.IsGuessed;
    if (In.Parent && In.IsIndirect)
      Elements[Number] = pointeeWithin(Elements[*In.Parent], Known);
    else if (IsTyped)
      Elements[Number] = Value.Type->getPointeeType();
    if (!In.isFollowed())
      continue;
    Names[Number].Element = layOutElement(Elements[Number], Known);
    Names[Number].Element.IsSingle =
        IsTyped && (Value.Type->isReferenceType() || Value.IsThis);
  }
}

} // namespace

bool isPlainVector(const CXXRecordDecl &Record, std::int64_t Size) {
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(&Record);
  // The size rules out vector<bool> and debug mode.
  if (Instance == nullptr || !Record.isInStdNamespace() ||
      Record.getName() != "vector" || Size != 24)
    return false;
  const TemplateArgumentList &Arguments = Instance->getTemplateArgs();
  const auto *Allocator = Arguments[1].getAsType()->getAsCXXRecordDecl();
  return !Arguments[0].getAsType()->isBooleanType() &&
         Allocator->isInStdNamespace() && Allocator->getName() == "allocator";
}

std::vector<InputName> nameInputs(const std::vector<Input> &Inputs,
                                  QualType Body, const Libraries &Known) {
  ASTContext &Context = Known.context();
  std::vector<Named> Found;
  std::vector<InputName> Names;
  for (const Input &In : Inputs) {
    if (In.Parent && In.IsIndirect)
      Found.push_back({Names[*In.Parent].Expression + "[*]", QualType()});
    else if (In.Parent)
      Found.push_back(loadFrom(Found[*In.Parent], In.Offset, Known));
    else if (In.Global.empty())
      Found.push_back({"", Context.getLValueReferenceType(Body)});
    else
      Found.push_back(
          {In.Global.substr(2), referenceToGlobal(In.Global, Context)});

    const Named &Value = Found.back();
    InputName &Name = Names.emplace_back();
    Name.Expression = Value.Text.empty() ? "body" : Value.Text;
    Name.StartsVector =
        Value.StartsVector && !Value.IsGuessed && !Value.IsBeyondType;
    if (Value.Type.isNull() || Value.Type->getPointeeType().isNull())
      continue;
    Name.IsReference = In.Parent == Input::Closure && !Value.IsGuessed &&
                       (Value.Type->isReferenceType() || Value.IsThis);
    Name.IsToVariable = Name.IsReference && Value.IsVariable;
    const QualType Element =
        Context.getBaseElementType(Value.Type->getPointeeType());
    Name.ElementSize = sizeOf(Element, Context);
    if (Name.ElementSize == 0 || Value.IsGuessed)
      continue;
    Name.ElementAlignment = Context.getTypeAlignInChars(Element).getQuantity();
    Name.IsToConstructed = !Element.isPODType(Context);
  }
  layOutElements(Inputs, Found, Names, Known);
  return Names;
}

} // namespace apollo
