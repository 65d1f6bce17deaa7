#include "Emit/Images.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace apollo {
namespace {

struct ImageWriter {
  const std::vector<Input> &Inputs;
  const std::vector<std::string> &Values;
  bool IsCopy;

  std::string image(unsigned Object, unsigned Depth) const {
    SmallVector<std::string> Calls;
    // Pointers go last, in case a number that is not used overlaps one.
    for (const bool ForPointers : {false, true}) {
      for (const auto &[Number, In] : enumerate(Inputs))
        if (In.Parent == Object && !In.IsIndirect &&
            In.isFollowed() == ForPointers &&
            (!IsCopy || leadsToTotal(Number, Inputs)))
          Calls.push_back(formatv(".with({0}, {1})", In.Offset,
                                  valueOf(Number, Depth + 1)));
    }
    Calls.push_back(".address()");
    const std::string Break =
        Calls.size() > 2 ? "\n" + std::string(10 + (4 * Depth), ' ') : "";
    return imageType(Inputs, Object) + "(" +
           (IsCopy || Object == Input::Closure ? Values[Object] : "") + ")" +
           Break + join(Calls, Break);
  }

  std::string valueOf(unsigned Number, unsigned Depth) const {
    const Input &In = Inputs[Number];
    if (In.Leads == Input::Target::Total) {
      const std::vector<unsigned> Totals = totalsOf(Inputs);
      return formatv("totals.at<{0}>()", find(Totals, Number) - Totals.begin());
    }
    if (In.Leads != Input::Target::Object)
      return Values[Number];
    if (!In.IsComparedWithNull)
      return image(Number, Depth);
    return Values[Number] + " == 0 ? nullptr : " + image(Number, Depth);
  }
};

} // namespace

std::string imageType(const std::vector<Input> &Inputs, unsigned Object) {
  if (Object == Input::Closure)
    return "Image<sizeof(Body), alignof(Body)>";
  return formatv("Image<{0}, {1}>",
                 std::max<std::uint64_t>(Inputs[Object].ObjectSize, 1),
                 std::max<std::uint64_t>(Inputs[Object].ImageAlignment, 16));
}

std::string rebuiltClosure(const std::vector<Input> &Inputs,
                           const std::vector<std::string> &Values) {
  return ImageWriter{Inputs, Values, false}.image(Input::Closure, 1);
}

std::string closureWithTotals(const std::vector<Input> &Inputs,
                              const std::vector<std::string> &Addresses) {
  return ImageWriter{Inputs, Addresses, true}.image(Input::Closure, 1);
}

std::vector<unsigned> totalsOf(const std::vector<Input> &Inputs) {
  std::vector<unsigned> Totals;
  for (const auto &[Number, In] : enumerate(Inputs))
    if (In.Leads == Input::Target::Total)
      Totals.push_back(Number);
  return Totals;
}

} // namespace apollo
