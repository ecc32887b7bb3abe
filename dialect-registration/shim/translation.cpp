// The services of shim.h that reach into MLIR's ModuleTranslation and its
// OpenMPIRBuilder.
#include "dialect-registration/shim/state.h"

#include "mlir/Analysis/TopologicalSortUtils.h"
#include "mlir/CAPI/IR.h"
#include "llvm/Frontend/OpenMP/OMPIRBuilder.h"
#include "llvm/IR/DebugInfoMetadata.h"

using namespace mlir;

namespace {

// OpenMPIRBuilder searches all globals for each new source location, which is
// quadratic under -g. It only looks for a constant to share, so while it works
// the globals are taken off the module's list, in one step and keeping their
// names and parent.
class HiddenGlobals {
public:
  explicit HiddenGlobals(FerryShim &shim)
      : module(*shim.translation.getLLVMModule()) {
    if (shim.hidesGlobals)
      hidden.splice(hidden.end(), hidden, module.global_begin(),
                    module.global_end());
  }
  ~HiddenGlobals() {
    hidden.splice(module.global_begin(), hidden, hidden.begin(), hidden.end());
  }

private:
  llvm::Module &module;
  llvm::simple_ilist<llvm::GlobalVariable> hidden;
};

} // namespace

void ferry_shim_hide_globals(FerryShim *shim) { shim->hidesGlobals = true; }

LLVMModuleRef ferry_shim_module(FerryShim *shim) {
  return llvm::wrap(shim->translation.getLLVMModule());
}

LLVMBuilderRef ferry_shim_builder(FerryShim *shim) {
  return llvm::wrap(&shim->own);
}

LLVMValueRef ferry_shim_value(FerryShim *shim, MlirValue value) {
  return llvm::wrap(shim->translation.lookupValue(unwrap(value)));
}

void ferry_shim_bind(FerryShim *shim, MlirValue value, LLVMValueRef to) {
  shim->translation.mapValue(unwrap(value), llvm::unwrap(to));
}

LLVMTypeRef ferry_shim_type(FerryShim *shim, MlirType type) {
  return llvm::wrap(shim->translation.convertType(unwrap(type)));
}

LLVMBasicBlockRef ferry_shim_block(FerryShim *shim, MlirBlock block) {
  return llvm::wrap(shim->translation.lookupBlock(unwrap(block)));
}

LLVMValueRef ferry_shim_global(FerryShim *shim, MlirOperation global) {
  return llvm::wrap(shim->translation.lookupGlobal(unwrap(global)));
}

bool ferry_shim_forward(FerryShim *shim, MlirOperation op) {
  HiddenGlobals hidden(*shim);
  ferry::carryOver(shim->own, *shim->guest);
  LogicalResult result = shim->upstream.convertOperation(
      unwrap(op), *shim->guest, shim->translation);
  ferry::carryOver(*shim->guest, shim->own);
  return succeeded(result);
}

bool ferry_shim_inline_region(FerryShim *shim, MlirRegion region,
                              LLVMValueRef *result) {
  Region &body = *unwrap(region);
  LLVM::ModuleTranslation &translation = shim->translation;
  llvm::IRBuilderBase &builder = *shim->guest;
  llvm::DebugLoc before = shim->own.getCurrentDebugLocation();
  llvm::BasicBlock *start = shim->own.GetInsertBlock();
  auto newBlock = [&](const char *name) {
    return llvm::BasicBlock::Create(start->getContext(), name,
                                    start->getParent());
  };

  // Unreachable blocks are translated too, as MLIR does for a function.
  SetVector<Block *> blocks = getBlocksSortedByDominance(body);
  for (Block *block : blocks)
    translation.mapBlock(block, block->isEntryBlock() ? start
                                                      : newBlock("omp.region"));
  SmallVector<std::pair<llvm::BasicBlock *, llvm::Value *>> exits;
  for (Block *block : blocks) {
    builder.SetInsertPoint(translation.lookupBlock(block));
    if (failed(
            translation.convertBlock(*block, block->isEntryBlock(), builder)))
      return false;
    if (builder.GetInsertBlock()->getTerminator())
      continue;
    bool yields = result && !block->empty() && block->back().getNumOperands();
    exits.emplace_back(
        builder.GetInsertBlock(),
        yields ? translation.lookupValue(block->back().getOperand(0))
               : nullptr);
  }
  LLVM::detail::connectPHINodes(body, translation);

  llvm::Value *value = exits.empty() ? nullptr : exits.front().second;
  if (blocks.size() == 1 && exits.size() == 1) {
    shim->own.SetInsertPoint(exits.front().first);
  } else {
    llvm::BasicBlock *after = newBlock("omp.region.cont");
    shim->own.SetInsertPoint(after);
    auto *phi =
        value ? shim->own.CreatePHI(value->getType(), exits.size()) : nullptr;
    for (auto [exit, yielded] : exits) {
      llvm::BranchInst::Create(after, exit);
      if (phi)
        phi->addIncoming(yielded, exit);
    }
    value = phi;
  }
  shim->own.SetCurrentDebugLocation(before);
  if (value)
    *result = llvm::wrap(value);
  return true;
}

bool ferry_shim_function_body(FerryShim *shim, MlirRegion region) {
  // A barrier asks the top of this stack whether it can be cancelled.
  llvm::OpenMPIRBuilder &openmp = *shim->translation.getOpenMPBuilder();
  openmp.pushFinalizationCB(
      {[](llvm::IRBuilderBase::InsertPoint) { return llvm::Error::success(); },
       llvm::omp::OMPD_target, /*IsCancellable=*/false});
  if (!ferry_shim_inline_region(shim, region, nullptr))
    return false;
  openmp.popFinalizationCB();
  return true;
}

void ferry_shim_forget_region(FerryShim *shim, MlirRegion region) {
  shim->translation.forgetMapping(*unwrap(region));
}

LLVMMetadataRef ferry_shim_subprogram(FerryShim *shim, MlirLocation loc) {
  auto fused =
      unwrap(loc)->findInstanceOf<FusedLocWith<LLVM::DISubprogramAttr>>();
  if (!fused)
    return nullptr;
  auto *subprogram = cast<llvm::DISubprogram>(
      shim->translation.translateDebugInfo(fused.getMetadata()));
  return subprogram->isDefinition() ? llvm::wrap(subprogram) : nullptr;
}

LLVMValueRef ferry_shim_runtime_function(FerryShim *shim, const char *name) {
  static constexpr std::pair<const char *, llvm::omp::RuntimeFunction> all[] = {
#define OMP_RTL(Enum, Name, ...) {Name, llvm::omp::Enum},
#include "llvm/Frontend/OpenMP/OMPKinds.def"
  };
  for (auto [known, function] : all)
    if (StringRef(known) == name)
      return llvm::wrap(shim->translation.getOpenMPBuilder()
                            ->getOrCreateRuntimeFunction(
                                *shim->translation.getLLVMModule(), function)
                            .getCallee());
  return nullptr;
}

void ferry_shim_hoist_allocas(FerryShim *shim, LLVMValueRef function) {
  shim->translation.getOpenMPBuilder()->ConstantAllocaRaiseCandidates.push_back(
      llvm::unwrap<llvm::Function>(function));
}

LLVMValueRef ferry_shim_save_stack(FerryShim *shim) {
  return llvm::wrap(shim->own.CreateStackSave());
}

void ferry_shim_restore_stack(FerryShim *shim, LLVMValueRef saved) {
  shim->own.CreateStackRestore(llvm::unwrap(saved));
}

void ferry_shim_kernel_init(FerryShim *shim, FerryKernelEnvironment kernel) {
  HiddenGlobals hidden(*shim);
  llvm::OpenMPIRBuilder::TargetKernelDefaultAttrs attributes;
  attributes.ExecFlags = llvm::omp::OMPTgtExecModeFlags(kernel.mode);
  attributes.MinTeams = kernel.min_teams;
  attributes.MaxTeams = {kernel.max_teams};
  attributes.MaxThreads = {kernel.max_threads};
  llvm::DebugLoc loc = shim->own.getCurrentDebugLocation();
  shim->own.restoreIP(shim->translation.getOpenMPBuilder()->createTargetInit(
      shim->own, attributes));
  shim->own.SetCurrentDebugLocation(loc);
}

void ferry_shim_kernel_deinit(FerryShim *shim) {
  shim->translation.getOpenMPBuilder()->createTargetDeinit(shim->own);
}

void ferry_shim_bound_kernel(FerryShim *shim, LLVMValueRef kernel,
                             int32_t max_teams, int32_t max_threads) {
  auto &function = *llvm::unwrap<llvm::Function>(kernel);
  const llvm::Triple &triple =
      shim->translation.getLLVMModule()->getTargetTriple();
  if (max_teams > 0)
    llvm::OpenMPIRBuilder::writeTeamsForKernel(triple, function, max_teams,
                                               max_teams);
  if (max_threads > 0)
    llvm::OpenMPIRBuilder::writeThreadBoundsForKernel(triple, function, 1,
                                                      max_threads);
}
