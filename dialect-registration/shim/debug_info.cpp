// The services of shim.h that edit debug information.
#include "dialect-registration/shim/shim.h"

#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using llvm::cast;
using llvm::DenseMap;
using llvm::dyn_cast;
using llvm::isa;
using llvm::SmallPtrSet;
using llvm::SmallVector;

// A variable as another subprogram has it. An array's type may name further
// variables, which hold its bounds.
static llvm::Metadata *inScope(llvm::Metadata *item,
                               llvm::DISubprogram *scope) {
  auto *array = llvm::dyn_cast_or_null<llvm::DICompositeType>(item);
  bool isArray = array && array->getTag() == llvm::dwarf::DW_TAG_array_type;
  if (!isArray && !llvm::isa_and_nonnull<llvm::DILocalVariable,
                                         llvm::DISubrange, llvm::MDTuple>(item))
    return item;
  llvm::TempMDNode copy = cast<llvm::MDNode>(item)->clone();
  for (unsigned i = 0; i < copy->getNumOperands(); ++i) {
    llvm::Metadata *part = copy->getOperand(i);
    copy->replaceOperandWith(i, llvm::isa_and_nonnull<llvm::DILocalScope>(part)
                                    ? scope
                                    : inScope(part, scope));
  }
  return llvm::MDNode::replaceWithUniqued(std::move(copy));
}

void ferry_shim_adopt_locations(LLVMValueRef function, LLVMMetadataRef home) {
  auto &body = *llvm::unwrap<llvm::Function>(function);
  if (!home) {
    llvm::stripDebugInfo(body);
    return;
  }
  auto *site = cast<llvm::DILocation>(llvm::unwrap(home));
  DenseMap<const llvm::MDNode *, llvm::MDNode *> cache;
  auto adopt = [&](llvm::DILocation *loc) -> llvm::DILocation * {
    if (!loc)
      return site;
    if (loc->getInlinedAtScope()->getSubprogram() == body.getSubprogram())
      return loc;
    return llvm::DILocation::get(
        body.getContext(), loc->getLine(), loc->getColumn(), loc->getScope(),
        llvm::DebugLoc::appendInlinedAt(loc, site, body.getContext(), cache)
            .get());
  };
  for (llvm::Instruction &instruction : llvm::instructions(body)) {
    if (instruction.getDebugLoc() || isa<llvm::CallBase>(instruction))
      instruction.setDebugLoc(adopt(instruction.getDebugLoc()));
    for (llvm::DbgRecord &record : instruction.getDbgRecordRange()) {
      // MLIR locates a record in the function that it is put in, even if its
      // variable is another's.
      auto *variable = dyn_cast<llvm::DbgVariableRecord>(&record);
      llvm::DILocalScope *scope =
          variable ? variable->getVariable()->getScope()
                   : cast<llvm::DbgLabelRecord>(record).getLabel()->getScope();
      llvm::DILocation *loc = record.getDebugLoc();
      bool isMisplaced =
          loc && loc->getScope()->getSubprogram() != scope->getSubprogram();
      if (isMisplaced && variable && !variable->getVariable()->isParameter())
        variable->setVariable(cast<llvm::DILocalVariable>(inScope(
            variable->getVariable(), loc->getScope()->getSubprogram())));
      else if (isMisplaced)
        loc = llvm::DILocation::get(body.getContext(), loc->getLine(),
                                    loc->getColumn(), scope);
      record.setDebugLoc(adopt(loc));
    }
    llvm::updateLoopMetadataDebugLocations(
        instruction, [&](llvm::Metadata *node) -> llvm::Metadata * {
          auto *loc = dyn_cast<llvm::DILocation>(node);
          return loc ? adopt(loc) : node;
        });
  }
}

void ferry_shim_repeat_variables(LLVMValueRef original, LLVMValueRef cell) {
  auto *slot = llvm::unwrap<llvm::Instruction>(cell);
  SmallVector<llvm::DbgVariableRecord *> records;
  llvm::findDbgUsers(llvm::unwrap(original), records);
  SmallPtrSet<llvm::DILocalVariable *, 2> seen;
  for (llvm::DbgVariableRecord *record : records) {
    if (record->hasArgList() || !seen.insert(record->getVariable()).second)
      continue;
    llvm::DIExpression *way = record->getExpression();
    if (record->isDbgDeclare())
      way = llvm::DIExpression::prepend(way, llvm::DIExpression::DerefBefore);
    slot->getParent()->insertDbgRecordAfter(
        llvm::DbgVariableRecord::createDVRDeclare(
            slot, record->getVariable(), way,
            llvm::DILocation::get(slot->getContext(),
                                  record->getDebugLoc().getLine(), 0,
                                  slot->getFunction()->getSubprogram())),
        slot);
  }
}

LLVMMetadataRef ferry_shim_new_subprogram(LLVMValueRef function,
                                          LLVMMetadataRef model,
                                          unsigned line) {
  auto &body = *llvm::unwrap<llvm::Function>(function);
  auto *like = cast<llvm::DISubprogram>(llvm::unwrap(model));
  llvm::DIBuilder builder(*body.getParent(), false, like->getUnit());
  llvm::DISubprogram *subprogram = builder.createFunction(
      like->getFile(), body.getName(), body.getName(), like->getFile(), line,
      builder.createSubroutineType(builder.getOrCreateTypeArray({})), line,
      llvm::DINode::FlagArtificial, llvm::DISubprogram::SPFlagDefinition);
  builder.finalizeSubprogram(subprogram);
  return llvm::wrap(subprogram);
}
