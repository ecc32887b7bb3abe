// The state behind FerryShim, shared by the files that implement shim.h.
#ifndef FERRY_SHIM_STATE_H
#define FERRY_SHIM_STATE_H

#include "dialect-registration/shim/shim.h"

#include "mlir/Target/LLVMIR/LLVMTranslationInterface.h"
#include "mlir/Target/LLVMIR/ModuleTranslation.h"
#include "llvm/IR/IRBuilder.h"

struct FerryShim {
  FerryShim(mlir::LLVM::ModuleTranslation &translation,
            const mlir::LLVMTranslationDialectInterface &upstream)
      : translation(translation), upstream(upstream),
        own(translation.getLLVMContext()) {}

  mlir::LLVM::ModuleTranslation &translation;
  const mlir::LLVMTranslationDialectInterface &upstream;
  // LLVMBuilderRef must be a plain IRBuilder<>, and MLIR's builder is not.
  llvm::IRBuilder<> own;
  // MLIR's builder for the op in progress.
  llvm::IRBuilderBase *guest = nullptr;
  bool hidesGlobals = false;
};

namespace ferry {

inline void carryOver(llvm::IRBuilderBase &from, llvm::IRBuilderBase &to) {
  to.restoreIP(from.saveIP());
  to.SetCurrentDebugLocation(from.getCurrentDebugLocation());
}

} // namespace ferry

#endif
