#pragma once

namespace clang {
class CodeGenerator;
} // namespace clang

namespace apollo {

/// Makes RAJA's reducers tell the analysis what is done to them, as Apollo's
/// do. A contribution no longer changes the total, so the code is no longer fit
/// to be measured.
void noteRajaReducers(clang::CodeGenerator &Generator);

} // namespace apollo
