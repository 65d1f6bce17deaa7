// How device code finds a global that is `declare target link`. Clang loads its
// address from a variable of a name like `table_decl_tgt_ref_ptr`.
#pragma once

namespace llvm {
class CallBase;
class Function;
class Module;
} // namespace llvm

namespace apollo {

/// Where Clang has folded a reference or a constant pointer, it names the
/// global itself, which a device does not have. This makes those load the
/// address too.
void linkFoldedGlobals(llvm::Module &M);

/// Whether it is `detail::note_global`.
bool isNoteOfGlobal(const llvm::Function &Callee);

/// Has the rest of its function use the address that the note gives, and
/// removes the note.
void relocateGlobal(llvm::CallBase &Note);

} // namespace apollo
