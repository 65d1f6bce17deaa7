#include "DeviceObjects.h"

#include "llvm/Object/OffloadBinary.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/TargetParser/Triple.h"

namespace apollo {
namespace {

/// Returns whether there were any. With -E the file holds text instead.
bool blankCpuNames(llvm::WritableMemoryBuffer &File) {
  bool HadNames = false;
  for (llvm::StringRef Rest = File.MemoryBuffer::getBuffer(); !Rest.empty();) {
    const auto Code = llvm::expectedToOptional(
        llvm::object::OffloadBinary::create({Rest, ""}));
    if (!Code)
      break;
    const llvm::Triple Device((*Code)->getTriple());
    const llvm::StringRef Name = (*Code)->getArch();
    if (!Device.isNVPTX() && !Device.isAMDGPU() && !Name.empty()) {
      File.getBufferStart()[Name.data() - File.getBufferStart()] = '\0';
      HadNames = true;
    }
    Rest = Rest.substr((*Code)->getSize());
  }
  return HadNames;
}

} // namespace

llvm::Error removeCpuNames(std::string &Path,
                           std::list<llvm::FileRemover> &Copies) {
  auto File = llvm::WritableMemoryBuffer::getFile(Path);
  // Clang reports a file that it cannot read.
  if (!File || !blankCpuNames(**File))
    return llvm::Error::success();
  llvm::SmallString<128> Copy;
  if (const auto Failure =
          llvm::sys::fs::createTemporaryFile("apollo", "out", Copy))
    return llvm::errorCodeToError(Failure);
  Copies.emplace_back(Copy);
  Path = Copy.str();
  return llvm::writeToOutput(Path, [&](llvm::raw_ostream &Out) {
    Out << (*File)->MemoryBuffer::getBuffer();
    return llvm::Error::success();
  });
}

} // namespace apollo
