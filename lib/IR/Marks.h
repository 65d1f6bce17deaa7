// What only the AST knows about a global or a function, kept on it as an IR
// attribute.
#pragma once

namespace apollo {

/// Clang gives device code a copy of this constant without being asked.
inline constexpr const char *OnDeviceMark = "apollo-on-device";

/// Clang lets device code refer to this variable, but does not define it there.
inline constexpr const char *UndefinedMark = "apollo-undefined";

/// A device has this variable's value only if it runs the function around it.
inline constexpr const char *StaticLocalMark = "apollo-static-local";

/// On a function, and followed by a symbol: that static local is its own, or
/// belongs to a function that was inlined into it.
inline constexpr const char *DefinesMark = "apollo-defines:";

/// How appended code spells this variable.
inline constexpr const char *NameMark = "apollo-name";

/// The application declared this variable or function for the device.
inline constexpr const char *DeclareTargetMark = "apollo-declare-target";

/// A target region of the application's captures this variable. A later
/// `declare target` would change what that region is passed.
inline constexpr const char *CapturedMark = "apollo-captured";

/// A device may run another body than the one that the host's IR has.
inline constexpr const char *VariantMark = "apollo-has-variant";

/// The user declares this function, and defines it in another file.
inline constexpr const char *ElsewhereMark = "apollo-elsewhere";

/// A device lacks this function. The value says what to do instead.
inline constexpr const char *NotOnAmdMark = "apollo-not-on-amd";

/// A call stands for a library's callbacks, of which there may be none.
inline constexpr const char *CallbacksMark = "apollo-callbacks";

/// A call tells that its argument is a reducer's total. The value is the type
/// of the operation, or empty where the total is read or reset.
inline constexpr const char *ReducerMark = "apollo-reducer";

/// Its value where the argument is a HeldReducer instead, which is added to, or
/// made or copied.
inline constexpr const char *HeldContribution = "held";
inline constexpr const char *HeldConstruction = "made";

/// Beside either of those: the library whose reducer it is, for messages.
inline constexpr const char *ReducerLibraryMark = "apollo-reducer-library";

} // namespace apollo
