#include "Emit/Objects.h"

#include "Emit/Identifiers.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace apollo {
namespace {

bool isWithin(const Input &In, std::int64_t Bytes) {
  return !In.IsIndirect && In.Offset >= 0 && In.Offset + In.Size <= Bytes;
}

/// How many bytes surely lie behind a pointer. It claims none beyond those that
/// the body reads: a base class can be shorter than its type.
std::int64_t readableBytes(unsigned Pointer, const KernelPlan &Plan) {
  const InputName &Name = Plan.Names[Pointer];
  std::int64_t Surely = 0;
  std::int64_t Perhaps = 0;
  for (const Input &In : Plan.Data.Inputs) {
    if (In.Parent != Pointer || !isWithin(In, Name.ElementSize))
      continue;
    std::int64_t &End = In.IsAlwaysLoaded ? Surely : Perhaps;
    End = std::max(End, In.Offset + In.Size);
  }
  const bool IsWhole =
      Name.IsToVariable ||
      ((Name.IsReference || Name.IsToConstructed) && Surely != 0);
  return IsWhole ? std::max(Surely, Perhaps) : Surely;
}

/// A base class can be less aligned than its type, but not less than a pointer.
std::int64_t alignmentOf(unsigned Pointer, const KernelPlan &Plan) {
  return std::min<std::int64_t>(
      {Plan.Names[Pointer].ElementAlignment, alignof(void *),
       static_cast<std::int64_t>(Plan.Data.Inputs[Pointer].ObjectAlignment)});
}

struct Object {
  bool IsReachable = false; ///< Its pointer can be loaded before the loop.
  std::int64_t Bytes = 0;
  bool IsNeeded = false;
  bool IsNoted = false;
};

std::vector<Object> objectsOf(const KernelPlan &Plan) {
  const std::vector<Input> &Inputs = Plan.Data.Inputs;
  std::vector<Object> Objects(Inputs.size());
  Objects[Input::Closure].IsReachable = true;
  for (const auto &[Number, In] : enumerate(Inputs)) {
    if (!In.Parent || In.IsIndirect || !Objects[*In.Parent].IsReachable)
      continue;
    Object &Parent = Objects[*In.Parent];
    const bool IsInParent = isWithin(In, Parent.Bytes);
    if (In.Parent != Input::Closure && !In.IsAlwaysLoaded && !IsInParent)
      continue;
    Parent.IsNoted |= IsInParent && !In.IsAlwaysLoaded;
    if (In.Leads == Input::Target::Object && !In.IsComparedWithNull)
      Objects[Number] = {true, readableBytes(Number, Plan)};
  }
  for (std::size_t Number = Inputs.size() - 1; Number > 0; --Number) {
    Objects[Number].IsNeeded |= Objects[Number].IsNoted;
    if (const auto Parent = Inputs[Number].Parent)
      Objects[*Parent].IsNeeded |= Objects[Number].IsNeeded;
  }
  return Objects;
}

} // namespace

bool emitObjects(const KernelPlan &Plan, raw_ostream &Out) {
  // A call could end an object's life, and a serial loop could set its pointer.
  if (!Plan.Data.IsComplete || !Plan.Data.CanCopyBody ||
      Plan.Contract.Runs == Policy::Serial || Plan.Data.Race)
    return false;
  const std::vector<Object> Objects = objectsOf(Plan);
  if (!Objects[Input::Closure].IsNeeded)
    return false;

  const std::vector<std::string> Names = identifiersOf(Plan);
  Out << "  struct Objects {\n"
      << "    [[gnu::always_inline]] static void note(const void *closure) {\n";
  for (const auto &[Number, In] : enumerate(Plan.Data.Inputs)) {
    if (In.Parent && Objects[Number].IsNeeded)
      Out << formatv("      const void *{0} = load_at<void *>({1}, {2});\n",
                     Names[Number], Names[*In.Parent], In.Offset);
    if (Objects[Number].IsNoted)
      Out << formatv("      note_object({0}, {1}, {2});\n", Names[Number],
                     Objects[Number].Bytes, alignmentOf(Number, Plan));
  }
  Out << "    }\n  };\n";
  return true;
}

} // namespace apollo
